// Files as git stores them, named from the top of the repository.
import { ABSENT, readBlobs, type Side } from './git-checkout.ts'
import { changedSides } from './git-edits.ts'
import { askGit, recordsOf, runGit } from './run-git.ts'

export const absent = (path: string): Side => ({ path, mode: ABSENT, blob: '' })

export const sameVersion = (a: Side, b: Side): boolean =>
  a.mode === b.mode && (a.mode === ABSENT || a.blob === b.blob)

export const isFile = ({ mode }: Side): boolean => mode.startsWith('100')

export const topOf = async (root: string): Promise<string> =>
  (await runGit(root, ['rev-parse', '--show-toplevel'])).toString().replace(/\n$/, '')

/** By path, with no renames. */
export async function differences(
  top: string,
  from: string,
  to: string,
): Promise<Map<string, [before: Side, after: Side]>> {
  return new Map((await changedSides(top, [from, to])).map((pair) => [pair[0].path, pair]))
}

export async function versionsAt(top: string, tree: string): Promise<(path: string) => Side> {
  const records = recordsOf(await runGit(top, ['ls-tree', '-r', '-z', '--full-tree', tree]))
  const sides = new Map<string, Side>()
  for (const record of records) {
    const [, mode = '', blob = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? []
    sides.set(path, { path, mode, blob })
  }
  return (path) => sides.get(path) ?? absent(path)
}

/** Reads these sides at once. One that is absent, or a submodule, has no content. */
export async function contentsOf(top: string, sides: Side[]): Promise<(side: Side) => Uint8Array | null> {
  const stored = sides.filter(({ mode }) => mode !== ABSENT && mode !== '160000')
  const distinct = [...new Map(stored.map((side) => [side.blob, side])).values()]
  const blobs = distinct.length > 0 ? await readBlobs(top, distinct) : null
  return ({ mode, blob }) => (mode === ABSENT ? null : (blobs?.get(blob) ?? null))
}

export const isAncestor = async (top: string, ancestor: string, commit: string): Promise<boolean> =>
  (await askGit(top, ['merge-base', '--is-ancestor', '--', ancestor, commit])) !== null

/** The commits that have no parent. None in a shallow clone, which can't tell. */
export async function firstCommits(top: string, commit: string): Promise<string[]> {
  if ((await askGit(top, ['rev-parse', '--is-shallow-repository'])) === 'true') return []
  return (await runGit(top, ['rev-list', '--max-parents=0', commit, '--'])).toString().match(/\w+/g) ?? []
}
