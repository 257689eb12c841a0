import { sameBytes } from '../../core/bytes.ts'
import { withRenames } from '../../core/edits/renames.ts'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import {
  changesSomething,
  EXECUTABLE_FILE,
  type FileEdit,
  isExecutable,
  REGULAR_FILE,
  type Work,
} from '../../core/revision.ts'
import { firstFew } from '../../core/words.ts'
import { changeTooLarge, refuseLinkOrSubmodule, refuseTooManyFiles } from '../edit-rules.ts'
import { type FileState, readExactly } from '../files.ts'
import { ABSENT, checkOut, permissions, type Side } from '../git-checkout.ts'
import { changedSides } from '../git-edits.ts'
import { runGit } from '../run-git.ts'
import { changedOutside, type WorkPath, workPaths } from './paths.ts'

export interface WorkEdits {
  /** From the old code to the new. */
  edits: FileEdit[]
  /** From the folder to the old code, and to the new. Both name every file, so that a save meanwhile changes neither. */
  toOld: FileEdit[]
  toNew: FileEdit[]
  /** Sentences that name what differs from the old code and is not in `edits`. */
  omitted: string[]
}

const LINK = '120000'
const SUBMODULE = '160000'

const naming = (what: string, paths: string[]) => (paths.length > 0 ? [`${what}: ${firstFew(paths)}.`] : [])

function editOf(path: string, from: FileState | null, to: FileState | null): FileEdit {
  const [baseMode, mode] = [(from ?? to)?.mode ?? REGULAR_FILE, (to ?? from)?.mode ?? REGULAR_FILE]
  return { path, base: from?.bytes ?? null, next: to?.bytes ?? null, baseMode, mode }
}

/** With the mode that git would record, so that a commit of it is the same change. */
async function inFolder(root: string, { path, index, folderMode }: WorkPath): Promise<FileState | null> {
  if (folderMode === ABSENT) return null
  const file = await readExactly(root, path)
  if (!file) {
    const next = 'If this is a sparse checkout, add that file to it.'
    throw new Refusal('not_found', `${path} is part of this work, and is not in the folder. ${next}`)
  }
  if (folderMode) return { ...file, mode: permissions({ ...index, mode: folderMode }) }
  return { ...file, mode: isExecutable(file.mode) ? EXECUTABLE_FILE : REGULAR_FILE }
}

/** The paths with `tree` in place of the index. Where only the tree differs, the folder holds the old code. */
async function withTree(root: string, paths: WorkPath[], base: string, tree: string): Promise<WorkPath[]> {
  const byPath = new Map(paths.map((entry) => [entry.path, { ...entry, index: entry.base }]))
  for (const [old, index] of await changedSides(root, ['--relative', base, tree]))
    byPath.set(old.path, { path: old.path, base: old, folderMode: old.mode, ...byPath.get(old.path), index })
  // A link or submodule that is not part of the work stays as it is in the folder, on both sides.
  const isFileOrNone = (mode: string | null) => mode !== LINK && mode !== SUBMODULE
  return [...byPath.values()].filter(
    ({ base: old, index, folderMode }) => old !== index || [old.mode, folderMode].every(isFileOrNone),
  )
}

/** Nothing is written, in the folder or in .git. `tree` holds the new code, where the folder or the index does not. */
export async function readWork(root: string, { source, base }: Work, tree?: string): Promise<WorkEdits> {
  const [found, outside] = await Promise.all([
    workPaths(root, base.commit),
    changedOutside(root, base.commit, tree),
  ])
  if (tree) found.paths = await withTree(root, found.paths, base.commit, tree)
  const staged = source === 'staged' || tree !== undefined
  // A submodule is often left at another commit than the staged one, which is no part of what is staged.
  const paths = found.paths.filter(
    ({ base: old, index }) => !(staged && index.mode === SUBMODULE && old.blob === index.blob),
  )
  refuseTooManyFiles(paths.length)
  const folder = new Map<string, FileState | null>()
  let size = 0
  for (const entry of paths) {
    for (const mode of [entry.base.mode, entry.index.mode, entry.folderMode ?? ABSENT])
      refuseLinkOrSubmodule(entry.path, mode)
    const file = await inFolder(root, entry)
    size += file?.bytes.length ?? 0
    if (size > 2 * limits.patchBytes) throw changeTooLarge('This work, with its untracked files,')
    folder.set(entry.path, file)
  }
  const sides = paths.flatMap((entry) => (staged ? [entry.base, entry.index] : [entry.base]))
  const stored = await checkOut(root, sides, (path) => folder.get(path)?.bytes ?? null)
  const versions = paths.map(({ path, base: old, index }) => {
    const now = folder.get(path) ?? null
    return { path, now, before: stored.get(old) ?? null, after: staged ? (stored.get(index) ?? null) : now }
  })
  const edits = withRenames(
    versions.map(({ path, before, after }) => editOf(path, before, after)).filter(changesSomething),
  )
  const byPath = new Map(edits.map((edit) => [edit.path, edit]))
  const exists = ({ base: from, next }: FileEdit) => from !== null || next !== null
  return {
    edits,
    toOld: versions.map(({ path, now, before }) => editOf(path, now, before)).filter(exists),
    toNew: versions
      .map(({ path, now, after }) => ({ ...byPath.get(path), ...editOf(path, now, after) }))
      .filter(exists),
    omitted: [
      ...naming(
        'Left out, as untracked links, repositories, env files or files over the size limit',
        staged ? [] : found.leftOut,
      ),
      ...naming("Left out, as changes outside the project's folder", outside),
    ],
  }
}

async function entriesOf(root: string, commit: string | null): Promise<Map<string, Side>> {
  const listing = await runGit(root, commit ? ['ls-tree', '-r', '-z', commit] : ['ls-files', '--stage', '-z'])
  const entries = listing.toString().matchAll(/(100\d+) (?:blob )?(\w+)(?: 0)?\t([^\0]+)\0/g)
  return new Map(entries.map(([, mode, blob, path]) => [path!, { path: path!, mode: mode!, blob: blob! }]))
}

const isResultOf = ({ next, baseMode, mode }: FileEdit, file: FileState | null) =>
  sameBytes(file?.bytes ?? null, next) &&
  (!file || mode === baseMode || isExecutable(file.mode) === isExecutable(mode))

/** The paths at which a commit, or without one the index, does not hold what the edits make. */
export async function missingFromGit(
  root: string,
  commit: string | null,
  edits: FileEdit[],
): Promise<string[]> {
  const entries = await entriesOf(root, commit)
  const made = new Map(edits.map(({ path, next }) => [path, next]))
  const files = await checkOut(
    root,
    edits.flatMap(({ path }) => entries.get(path) ?? []),
    (path) => made.get(path) ?? null,
  )
  return edits
    .filter((edit) => !isResultOf(edit, files.get(entries.get(edit.path)!) ?? null))
    .map(({ path }) => path)
}

export async function missingFromFolder(root: string, edits: FileEdit[]): Promise<string[]> {
  const missing: string[] = []
  for (const edit of edits) {
    // A folder or a link in its place is refused, and is not that file.
    const file = await readExactly(root, edit.path).catch((error: unknown) =>
      error instanceof Refusal ? null : Promise.reject(error),
    )
    if (!isResultOf(edit, file)) missing.push(edit.path)
  }
  return missing
}
