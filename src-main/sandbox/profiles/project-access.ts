import { lstat, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { SandboxKind } from '../../core/check.ts'
import type { Workspace } from '../../core/ports.ts'
import { appFile } from '../../platform/app-files.ts'
import { pathInside } from '../../platform/files.ts'
import { reveal, type Rule, ruleFor } from './access.ts'
import { scratchViews } from './bubblewrap.ts'

/** Under bubblewrap the project's own path shows the workspace, so whatever leads back there runs its code. */
export async function projectRules(
  { root, sandbox, rules }: { root: string; sandbox: SandboxKind; rules: Rule[] },
  copy: string,
  { linkedFolders, git }: Workspace,
): Promise<Rule[]> {
  const linked = linkedFolders.map((folder) => join(root, folder))
  const borrowed = [...linked, ...git.objects]
  const mountPoints = await Promise.all(
    borrowed
      .flatMap((path) => pathInside(root, path) ?? [])
      .map((path) => lstat(join(copy, path)).catch(() => null)),
  )
  const mustStay = [appFile('resources'), ...rules.map(({ path }) => path)]
  const canSwap =
    sandbox === 'bubblewrap' &&
    mountPoints.every((entry) => entry?.isDirectory()) &&
    mustStay.every((path) => pathInside(root, path) === null)
  if (!canSwap) return reveal([root, ...borrowed], rules)
  return [
    { path: root, access: 'read', source: copy },
    // Some tools write inside their own package, as Vitest's type check does.
    ...(await scratchViews(linked)),
    ...git.objects.map((path): Rule => ({ path, access: 'read' })),
  ]
}

/** The user's own git settings are hidden with the rest of their home. Checks get those that hold no secret. */
export async function gitConfigRules({ git }: Workspace, rules: Rule[]): Promise<Rule[]> {
  const path = join(await realpath(homedir()).catch(homedir), '.gitconfig')
  return ruleFor(path, rules)?.access === 'hidden' ? [{ path, access: 'read', source: git.config }] : []
}
