import { basename, dirname, join, resolve } from 'node:path'
import { exists } from '../../platform/files.ts'
import { topOf } from '../git-trees.ts'
import { gitPrefix, requireRepository } from '../git.ts'
import { askGit } from '../run-git.ts'
import type { UserGit } from '../user-git.ts'
import { addToLefthook, lefthookSettings } from './lefthook.ts'
import { addToHuskyScript, addToScript, commandKey, type GitHook, removeBlock } from './script.ts'

const foldersKey = (hook: GitHook) => `countersign.${hook}.folder`

async function placesFor(root: string, git: UserGit, hook: GitHook) {
  await requireRepository(root, 'A git hook needs one.')
  const top = await topOf(root)
  const gitPath = async (name: string) =>
    resolve(top, await git(['-C', top, 'rev-parse', '--git-path', name]))
  const folder = await gitPath('hooks')
  // Husky 9 writes its own folder afresh at each install, and runs the scripts above it.
  const husky = basename(folder) === '_' && (await exists(join(folder, 'h')))
  return {
    husky,
    script: join(husky ? dirname(folder) : folder, hook),
    lefthook: await lefthookSettings(top),
    exclude: await gitPath('info/exclude'),
    project: (await gitPrefix(root)) || '.',
  }
}

/** The projects that a hook proves, as paths from the top of the repository. */
export async function hookedFolders(root: string, hook: GitHook): Promise<string[]> {
  return (await askGit(root, ['config', '--local', '--get-all', foldersKey(hook)]))?.split('\n') ?? []
}

/** `command` is a line of shell. Installing again only brings the hook up to date. */
export async function installGitHook(root: string, git: UserGit, hook: GitHook, command: string) {
  const { husky, script, lefthook, exclude, project } = await placesFor(root, git, hook)
  await (husky ? addToHuskyScript : addToScript)(script, hook)
  const inLefthook = lefthook && (await addToLefthook(lefthook, exclude, hook))
  if (!(await hookedFolders(root, hook)).includes(project))
    await git(['config', '--local', '--add', foldersKey(hook), project])
  await git(['config', '--local', commandKey(hook), command])
  return {
    files: inLefthook ? [script, lefthook] : [script],
    notes: [
      husky && 'You may commit that script: it does nothing in a clone where this hook is not installed.',
      lefthook &&
        !inLefthook &&
        `${basename(lefthook)} is left as it is, so install this hook again after "lefthook install".`,
    ].filter((note) => typeof note === 'string'),
  }
}

export async function removeGitHook(root: string, git: UserGit, hook: GitHook) {
  const { script, lefthook, exclude, project } = await placesFor(root, git, hook)
  const folders = await hookedFolders(root, hook)
  const others = folders.filter((folder) => folder !== project)
  if (others.length > 0 && folders.includes(project)) {
    await git(['config', '--local', '--fixed-value', '--unset-all', foldersKey(hook), project])
    return { files: [script], notes: [`It stays installed for ${others.join(', ')}.`] }
  }
  if (folders.length > 0) await git(['config', '--local', '--remove-section', `countersign.${hook}`])
  await removeBlock(exclude, hook)
  const files: string[] = []
  // Lefthook renames a script that it did not write.
  for (const file of [script, `${script}.old`, ...(lefthook ? [lefthook] : [])])
    if (await removeBlock(file, hook)) files.push(file)
  return { files, notes: [] }
}
