// Reads a project's recent commits. Nothing is written, in the folder or in .git.
import pLimit from 'p-limit'
import type { Files, History, PastCommit, StoredFile } from '../core/history.ts'
import { refuseTooManyFiles } from './edit-rules.ts'
import { readProjectFile } from './files.ts'
import { ABSENT, checkOut, type Side } from './git-checkout.ts'
import { changedSides } from './git-edits.ts'
import { isFile } from './git-trees.ts'
import { gitPosition } from './git.ts'
import { askGit, recordsOf, runGit } from './run-git.ts'
import { workPaths } from './work/paths.ts'

const MOST_COMMITS = 100
const FILES_AT_ONCE = 32

/** Links and submodules stay as they are in the folder. */
const areFiles = (...modes: (string | null)[]) =>
  modes.every((mode) => mode === null || mode === ABSENT || mode.startsWith('100'))

const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').trim()

async function pathsChangedBy(root: string, commits: Omit<PastCommit, 'paths'>[]) {
  const pairs = commits.flatMap(({ id, parents: [first] }) => (first ? `${id} ${first}\n` : []))
  const flags = ['--stdin', '-r', '-z', '--raw', '--no-renames', '--relative']
  const records = recordsOf(await runGit(root, ['diff-tree', ...flags], pairs.join('')))
  const paths = new Map<string, string[]>()
  let current: string[] = []
  for (let at = 0; at < records.length; at++) {
    if (records[at]!.startsWith(':')) current.push(records[++at]!)
    else paths.set(records[at]!, (current = []))
  }
  return paths
}

async function commitsOf(root: string, tip: string, stop: string | null): Promise<PastCommit[]> {
  const log = await runGit(root, [
    'rev-list',
    '--first-parent',
    `--max-count=${MOST_COMMITS}`,
    '--encoding=UTF-8',
    '--format=%x00%H%x00%P%x00%aN%x00%as%x00%s%x00',
    tip,
    ...(stop ? [`^${stop}`] : []),
    '--',
    '.',
  ])
  const commits = [...log.toString().matchAll(/\0(\w+)\0([\w ]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, id = '', parents = '', author = '', date = '', subject = '']) => {
      return {
        id,
        parents: parents.split(' ').filter(Boolean),
        author: oneLine(author),
        date,
        subject: oneLine(subject),
      }
    },
  )
  const paths = await pathsChangedBy(root, commits)
  return commits.map((commit) => ({ ...commit, paths: paths.get(commit.id) ?? [] }))
}

/** null where git holds no earlier version of the project. */
export async function readHistory(root: string): Promise<History | null> {
  const head = (await gitPosition(root))?.commit
  if (!head || !(await askGit(root, ['ls-tree', head, '--', '.']))) return null
  const [work, shallow] = await Promise.all([
    workPaths(root, head),
    askGit(root, ['rev-parse', '--is-shallow-repository']),
  ])
  const atHead = work.paths.flatMap(({ base, folderMode }) => (areFiles(base.mode, folderMode) ? base : []))
  const read = new Map<string, StoredFile>()
  const keyOf = ({ path, mode, blob }: Side) => `${mode} ${blob} ${path}`

  const filesAt = async (commit: string, wanted: (path: string) => boolean): Promise<Files> => {
    const changed = await changedSides(root, ['--relative', commit, head])
    const old = changed.flatMap(([from, to]) => (areFiles(from.mode, to.mode) ? from : []))
    const byPath = new Map([...atHead, ...old].map((side) => [side.path, side]))
    const sides = [...byPath.values()].filter(({ path }) => wanted(path))
    refuseTooManyFiles(sides.length)
    const unread = sides.filter((side) => isFile(side) && !read.has(keyOf(side)))
    const inFolder = async ({ path }: Side) =>
      [path, await readProjectFile(root, path).catch(() => null)] as const
    const folder = new Map(await pLimit(FILES_AT_ONCE).map(unread, inFolder))
    if (unread.length > 0)
      for (const [side, { bytes, mode }] of await checkOut(root, unread, (path) => folder.get(path) ?? null))
        read.set(keyOf(side), { bytes, mode })
    return new Map(sides.map((side) => [side.path, read.get(keyOf(side)) ?? null]))
  }

  return {
    head,
    uncommitted: atHead.map(({ path }) => path),
    shallow: shallow === 'true',
    commits: (tip, stop) => commitsOf(root, tip, stop),
    filesAt,
  }
}
