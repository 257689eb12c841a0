import { basename, dirname, join, resolve } from 'node:path'
import { exists } from '../../platform/files.ts'
import { topOf } from '../git-trees.ts'
import { gitPrefix, requireRepository } from '../git.ts'
import { askGit } from '../run-git.ts'
import type { UserGit } from '../user-git.ts'
import { addToLefthook, lefthookSettings } from './lefthook.ts'
import { addToHuskyScript, addToScript, commandKey, type GitHook, removeBlock } from './script.ts'

const foldersKey = (hook: string) => `countersign.${hook}.folder`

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
  }
}

/** The projects that a hook proves, as paths from the top of the repository. */
export async function hookedFolders(root: string, hook: string): Promise<string[]> {
  return (await askGit(root, ['config', '--local', '--get-all', foldersKey(hook)]))?.split('\n') ?? []
}

export const projectAt = async (root: string) => (await gitPrefix(root)) || '.'

/** Notes in the clone's own git config what the hook runs, and that it is for this project. */
export async function register(root: string, git: UserGit, hook: string, command: string): Promise<void> {
  const project = await projectAt(root)
  if (!(await hookedFolders(root, hook)).includes(project))
    await git(['config', '--local', '--add', foldersKey(hook), project])
  await git(['config', '--local', commandKey(hook), command])
}

/** Gives the other projects that the hook stays registered for. */
export async function unregister(root: string, git: UserGit, hook: string): Promise<string[]> {
  const [project, folders] = await Promise.all([projectAt(root), hookedFolders(root, hook)])
  const others = folders.filter((folder) => folder !== project)
  if (others.length > 0 && folders.includes(project)) {
    await git(['config', '--local', '--fixed-value', '--unset-all', foldersKey(hook), project])
    return others
  }
  if (folders.length > 0) await git(['config', '--local', '--remove-section', `countersign.${hook}`])
  return []
}

/** `command` is a line of shell. Installing again only brings the hook up to date. */
export async function installGitHook(root: string, git: UserGit, hook: GitHook, command: string) {
  const { husky, script, lefthook, exclude } = await placesFor(root, git, hook)
  await (husky ? addToHuskyScript : addToScript)(script, hook)
  const inLefthook = lefthook && (await addToLefthook(lefthook, exclude, hook))
  await register(root, git, hook, command)
  return {
    files: inLefthook ? [script, lefthook] : [script],
    notes: [
      husky &&
        'Commit that script by itself, or it is part of your next proof. It does nothing in a clone where this hook is not installed.',
      lefthook &&
        !inLefthook &&
        `${basename(lefthook)} is left as it is, so install this hook again after "lefthook install".`,
    ].filter((note) => typeof note === 'string'),
  }
}

export async function removeGitHook(root: string, git: UserGit, hook: GitHook) {
  const { script, lefthook, exclude } = await placesFor(root, git, hook)
  const others = await unregister(root, git, hook)
  if (others.length > 0) return { files: [script], notes: [`It stays installed for ${others.join(', ')}.`] }
  await removeBlock(exclude, hook)
  const files: string[] = []
  // Lefthook renames a script that it did not write.
  for (const file of [script, `${script}.old`, ...(lefthook ? [lefthook] : [])])
    if (await removeBlock(file, hook)) files.push(file)
  return { files, notes: [] }
}
