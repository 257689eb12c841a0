import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import { firstFew } from '../../core/words.ts'
import type { Side } from '../git-checkout.ts'
import { absent } from '../git-trees.ts'
import { gitPrefix } from '../git.ts'
import { nullIfMissing } from '../missing.ts'
import { VIRTUALENV_FILE } from '../paths.ts'
import { recordsOf, runGit, withoutFilters } from '../run-git.ts'

/** A path that may differ between the base commit, the index and the folder. */
export interface WorkPath {
  path: string
  base: Side
  index: Side
  /** git's mode for the file in the folder, which heeds core.fileMode. null for an untracked one. */
  folderMode: string | null
}

async function stagedSince(root: string, commit: string): Promise<WorkPath[]> {
  const flags = [
    '--cached',
    '-z',
    '--no-renames',
    '--relative',
    '--ita-invisible-in-index',
    '--ignore-submodules=none',
  ]
  const listing = (await runGit(root, ['diff-index', ...flags, commit, '--'])).toString()
  return [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map((match) => {
    const [oldMode, mode, oldBlob, blob, path] = match.slice(1) as [string, string, string, string, string]
    return {
      path,
      base: { path, mode: oldMode, blob: oldBlob },
      index: { path, mode, blob },
      folderMode: mode,
    }
  })
}

/** `git diff` would write the index to refresh it. `git status` does not, as it may take no optional lock. */
async function folderStatus(root: string) {
  const [filtersOff, prefix] = await Promise.all([withoutFilters(root), gitPrefix(root)])
  const flags = ['--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']
  const records = recordsOf(await runGit(root, [...filtersOff, 'status', ...flags, '--', '.']))
  const ofKind = (kind: string, fields: number) =>
    records
      .filter((record) => record.startsWith(kind))
      .map((record) => record.split(' '))
      .map((words) => ({ words, path: words.slice(fields).join(' ').slice(prefix.length) }))
  const conflicts = ofKind('u', 10).map(({ path }) => path)
  if (conflicts.length > 0)
    throw new Refusal(
      'conflict',
      `There are merge conflicts in ${firstFew(conflicts)}. Resolve and stage them first.`,
    )
  return {
    tracked: ofKind('1', 8).map(({ path, words }): WorkPath => {
      const index = { path, mode: words[4]!, blob: words[7]! }
      return { path, base: index, index, folderMode: words[5]! }
    }),
    untracked: ofKind('?', 1).map(({ path }) => path),
  }
}

/** Installed dependencies are not the user's work, even where nobody has told git to ignore them. */
function withoutDependencies(paths: string[]): string[] {
  const virtualenvs = paths
    .filter((path) => path.endsWith(`/${VIRTUALENV_FILE}`))
    .map((path) => path.slice(0, -VIRTUALENV_FILE.length))
  return paths.filter(
    (path) =>
      !/(^|\/)(node_modules|__pycache__)(\/|$)/.test(path) &&
      !virtualenvs.some((folder) => path.startsWith(folder)),
  )
}

/** An untracked file of these kinds is rarely meant for a commit, and a change is stored and shared. */
const holdsCredentials = (path: string) => /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]+)?$/.test(path)

async function isTaken(root: string, path: string): Promise<boolean> {
  const stats = await lstat(join(root, path)).catch(nullIfMissing)
  return stats !== null && stats.isFile() && stats.size <= limits.fileBytes && !holdsCredentials(path)
}

/** `leftOut` names what is untracked and can't be part of a change. It stays as it is on both sides of a proof. */
export async function workPaths(
  root: string,
  commit: string,
): Promise<{ paths: WorkPath[]; leftOut: string[] }> {
  const [staged, { tracked, untracked }] = await Promise.all([stagedSince(root, commit), folderStatus(root)])
  const paths = new Map(staged.map((entry) => [entry.path, entry]))
  for (const entry of tracked)
    paths.set(entry.path, { ...(paths.get(entry.path) ?? entry), folderMode: entry.folderMode })
  const leftOut: string[] = []
  for (const path of withoutDependencies(untracked)) {
    if (await isTaken(root, path))
      paths.set(path, { path, base: absent(path), index: absent(path), ...paths.get(path), folderMode: null })
    else leftOut.push(path)
  }
  return { paths: [...paths.values()].toSorted((a, b) => (a.path < b.path ? -1 : 1)), leftOut }
}

/** The tracked files that have changed in the rest of the repository, named from its top. */
export async function changedOutside(root: string, commit: string, tree?: string): Promise<string[]> {
  if ((await gitPrefix(root)) === '') return []
  const rest = ['--', ':/', ':!.']
  if (tree)
    return recordsOf(await runGit(root, ['diff-tree', '-r', '-z', '--name-only', commit, tree, ...rest]))
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=no',
    '--no-renames',
    '--ignore-submodules=dirty',
  ]
  const [staged, edited] = await Promise.all([
    runGit(root, ['diff-index', '--cached', '-z', '--name-only', commit, ...rest]),
    withoutFilters(root).then((filtersOff) => runGit(root, [...filtersOff, ...status, ...rest])),
  ])
  return [
    ...new Set([...recordsOf(staged), ...recordsOf(edited).map((record) => record.slice('XY '.length))]),
  ]
}
