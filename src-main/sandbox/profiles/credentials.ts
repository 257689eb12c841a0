// What a model's own programs may not read, although the project's checks may.
import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import type { SandboxKind } from '../../core/check.ts'
import { holdsCredentials } from '../../core/credential-files.ts'
import type { Workspace } from '../../core/ports.ts'
import { pathInside } from '../../platform/files.ts'
import { type Rule, ruleFor } from './access.ts'

/** Installed packages hold certificates and sample keys, and none of the user's. */
const INSTALLED = /^(node_modules|site-packages)$/

/** A folder that is covered whole can't be renamed, which would take its files out of the list. */
const PRIVATE_FOLDER = /^\.(git|aws)$/i

async function privatePathsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const found = entries.map(async (entry) => {
    const path = join(folder, entry.name)
    if (PRIVATE_FOLDER.test(entry.name)) return [path]
    if (!entry.isDirectory()) return holdsCredentials(entry.name) ? [path] : []
    return INSTALLED.test(entry.name) ? [] : privatePathsIn(path)
  })
  return (await Promise.all(found)).flat()
}

/** The paths at which `rules` show a real one. */
function viewsOf(real: string, rules: Rule[]): string[] {
  const direct = ruleFor(real, rules)
  const elsewhere = rules.flatMap((rule) => {
    const inside = rule.source ? pathInside(rule.source, real) : null
    const view = inside === null ? null : join(rule.path, inside)
    return view && ruleFor(view, rules) === rule ? [view] : []
  })
  return direct?.access === 'hidden' || direct?.source ? elsewhere : [real, ...elsewhere]
}

/**
 * Covers the credential files of the workspace and of the real folder, wherever `rules` show them. Git's folders
 * go too, since history holds every file that was ever committed.
 */
export async function credentialRules(
  { root, sandbox, settings }: { root: string; sandbox: SandboxKind; settings: { envFiles: string[] } },
  workspace: Workspace,
  rules: Rule[],
): Promise<Rule[]> {
  const realTop = resolve(root, relative(workspace.root, workspace.top))
  const named = [
    ...(await Promise.all([workspace.top, realTop].map(privatePathsIn))).flat(),
    ...settings.envFiles.flatMap((file) => [resolve(root, file), resolve(workspace.root, file)]),
    ...workspace.git.objects.map((store) => (basename(store) === 'objects' ? dirname(store) : store)),
  ]
  const real = await Promise.all(named.map((path) => realpath(path).catch(() => null)))
  const covers = [...new Set(real.filter((path) => path !== null))].map(async (path) => {
    const asFolder = sandbox === 'seatbelt' || (await stat(path)).isDirectory()
    return viewsOf(path, rules).map((view): Rule =>
      asFolder ? { path: view, access: 'hidden' } : { path: view, access: 'read', source: '/dev/null' },
    )
  })
  return (await Promise.all(covers)).flat()
}
