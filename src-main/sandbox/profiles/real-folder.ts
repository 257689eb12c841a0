import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import type { SandboxKind } from '../../core/check.ts'
import type { Workspace } from '../../core/ports.ts'
import { exists, pathInside } from '../../platform/files.ts'
import { reveal, type Rule } from './access.ts'
import { scratchViews } from './bubblewrap.ts'

/** Shows the folder that the workspace is a copy of, and outside the home what lies beside it, so that nothing can change them. */
export async function realFolderRules(
  { root, sandbox, rules }: { root: string; sandbox: SandboxKind; rules: Rule[] },
  workspace: Workspace,
): Promise<Rule[]> {
  const top = resolve(root, relative(workspace.root, workspace.top))
  const gitFolders = workspace.git.objects.map((objects) => dirname(objects))
  const isPrivate =
    /\/\./.test(dirname(top)) || pathInside(await realpath(homedir()).catch(homedir), top) !== null
  const beside = isPrivate ? [] : [dirname(top)]
  const shown = await reveal([...beside, top, ...gitFolders], rules)
  if (sandbox !== 'bubblewrap') return shown
  // A repository's settings may hold a token.
  const settings = gitFolders.map(async (folder): Promise<Rule[]> => {
    const path = join(folder, 'config')
    return (await exists(path)) ? [{ path, access: 'read', source: workspace.git.config }] : []
  })

  return [...shown, ...(await scratchViews([top])), ...(await Promise.all(settings)).flat()]
}
