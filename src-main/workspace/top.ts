import { homedir, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { readText, pathInside } from '../platform/files.ts'
import { nearestWith } from '../project/list.ts'
import { exists } from '../project/paths.ts'
import { askGit } from '../project/run-git.ts'

/** Such as a repository of dot files, which is no monorepo. */
const holdsEverything = (folder: string) =>
  [homedir(), tmpdir()].some((shared) => pathInside(folder, shared) !== null)

async function declaresMembers(folder: string): Promise<boolean> {
  const found = await Promise.all([
    readText(join(folder, 'package.json')).then((text) => /"workspaces"\s*:/.test(text ?? '')),
    readText(join(folder, 'Cargo.toml')).then((text) => /^\[workspace\]/m.test(text ?? '')),
    ...['pnpm-workspace.yaml', 'go.work'].map((name) => exists(join(folder, name)).catch(() => false)),
  ])
  return found.includes(true)
}

/** The folder that a workspace copies: the repository or monorepo that the project is part of, or the project. */
export async function topOf(root: string): Promise<string> {
  const repository = await nearestWith(root, '.git')
  if (repository === root) return root
  if (repository && !holdsEverything(repository)) {
    const isIgnored = (await askGit(root, ['check-ignore', '.'])) !== null
    return isIgnored ? root : repository
  }
  for (
    let folder = dirname(root);
    !holdsEverything(folder) && dirname(folder) !== folder;
    folder = dirname(folder)
  ) {
    if (await declaresMembers(folder)) return folder
  }
  return root
}
