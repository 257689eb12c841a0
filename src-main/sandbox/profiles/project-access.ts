import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import type { SandboxKind } from '../../core/check.ts'
import { appFile } from '../../platform/app-files.ts'
import { pathInside } from '../../platform/files.ts'
import { reveal, type Rule } from './access.ts'

/** Under bubblewrap the project's own path shows the workspace, so whatever leads back there runs its code. */
export async function projectRules(
  { root, sandbox, rules }: { root: string; sandbox: SandboxKind; rules: Rule[] },
  workspace: string,
  linkedFolders: readonly string[],
): Promise<Rule[]> {
  const mountPoints = await Promise.all(
    linkedFolders.map((folder) => lstat(join(workspace, folder)).catch(() => null)),
  )
  const mustStay = [appFile('resources'), ...rules.map(({ path }) => path)]
  const canSwap =
    sandbox === 'bubblewrap' &&
    mountPoints.every((entry) => entry?.isDirectory()) &&
    mustStay.every((path) => pathInside(root, path) === null)
  if (!canSwap) return reveal([root], rules)
  const dependencies = linkedFolders.map((folder): Rule => ({ path: join(root, folder), access: 'read' }))
  return [{ path: root, access: 'read', source: workspace }, ...dependencies]
}
