// The steps that touch the user's folder. Each can be cut short at any point and run again.
import { lstat, mkdir, rename, rm, rmdir, unlink } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { sha256 } from '../../core/bytes.ts'
import { errorCode, messageOf, Refusal } from '../../core/refusal.ts'
import { readExactly } from '../files.ts'
import { nullIfMissing } from '../missing.ts'
import { exists } from '../paths.ts'
import { syncFolder, writeDurably } from './durable.ts'
import { type Journal, type JournalFile, readBackup, type Version } from './journal.ts'

type Side = 'before' | 'after'

/** Beside the file, because only a rename within one file system is atomic. */
function stagedFile({ id, root }: Journal, { path }: JournalFile, side: Side): string {
  return join(root, posix.dirname(path), `.countersign-${sha256(`${id}\0${side}\0${path}`).slice(0, 16)}.tmp`)
}

const isFull = 'the disk is full. Free some space'
const isLocked = 'it is read-only, or another program holds it. Make it writable'
const causes: Record<string, string> = {
  ENOSPC: isFull,
  EDQUOT: isFull,
  EFBIG: 'the file is larger than this disk or account allows. Raise that limit',
  EACCES: isLocked,
  EPERM: isLocked,
  EROFS: isLocked,
  EBUSY: isLocked,
}

export function cannotWrite(what: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error
  const cause = causes[errorCode(error) ?? ''] ?? `${messageOf(error)}. Put that right`
  return new Refusal('unavailable', `Could not write ${what}: ${cause} and try again.`, { cause: error })
}

export const changedMeanwhile = (path: string): Refusal =>
  new Refusal(
    'conflict',
    `${path} has just been changed by someone else. Try again, to merge around that edit.`,
  )

async function eachFile(files: JournalFile[], step: (file: JournalFile) => Promise<void>): Promise<void> {
  for (const file of files) {
    await step(file).catch((error: unknown) => Promise.reject(cannotWrite(file.path, error)))
  }
}

/** Which version the project holds. null is neither: the user has changed the file. */
async function sideOf({ root }: Journal, { path, before, after }: JournalFile): Promise<Side | null> {
  let now
  try {
    now = await readExactly(root, path)
  } catch (error) {
    if (error instanceof Refusal) return null
    throw error
  }
  const hash = now && sha256(now.bytes)
  const holds = (version: Version | null) => hash === (version?.hash ?? null)
  if (holds(before) && holds(after)) return now?.mode === after?.mode ? 'after' : 'before'
  if (holds(before)) return 'before'
  return holds(after) ? 'after' : null
}

async function stageFile(home: string, journal: Journal, file: JournalFile, side: Side): Promise<void> {
  const version = file[side]
  if (!version) return
  const target = join(journal.root, file.path)
  const owner = await lstat(target).catch(nullIfMissing)
  await mkdir(dirname(target), { recursive: true })
  await rm(stagedFile(journal, file, side), { force: true })
  await writeDurably(stagedFile(journal, file, side), await readBackup(home, file.path, version), {
    mode: version.mode,
    owner,
  })
}

function putInPlace(journal: Journal, file: JournalFile, side: Side): Promise<void> {
  const target = join(journal.root, file.path)
  return file[side] ? rename(stagedFile(journal, file, side), target) : unlink(target)
}

async function syncFolders({ root, files, madeFolders }: Journal): Promise<void> {
  const paths = [...files.map(({ path }) => path), ...madeFolders]
  for (const folder of new Set(paths.map((path) => dirname(join(root, path))))) await syncFolder(folder)
}

/** Writes every new version beside its file. This is where a full disk shows, before any file has changed. */
export async function stage(home: string, journal: Journal): Promise<void> {
  await eachFile(journal.files, (file) => stageFile(home, journal, file, 'after'))
  await syncFolders(journal)
}

/** Puts each of `files` in place, having looked once more that the user has not changed it. */
export async function swap(journal: Journal, files: JournalFile[]): Promise<void> {
  await eachFile(files, async (file) => {
    if ((await sideOf(journal, file)) !== 'before') throw changedMeanwhile(file.path)
    await putInPlace(journal, file, 'after')
  })
  await syncFolders(journal)
}

const isStaged = (journal: Journal, file: JournalFile) => exists(stagedFile(journal, file, 'after'))

/** The files that an interrupted swap has yet to do, or null if it cannot be finished. */
export async function leftToSwap(journal: Journal): Promise<JournalFile[] | null> {
  const left: JournalFile[] = []
  for (const file of journal.files) {
    const side = await sideOf(journal, file)
    const waiting = file.after ? await isStaged(journal, file) : side !== 'after'
    if (side === 'before' && waiting) left.push(file)
    else if (side === 'before' || (side === null && waiting)) return null
  }
  return left
}

/** Puts back each file that was swapped and that the user has not changed since. */
export async function swapBack(home: string, journal: Journal): Promise<void> {
  await eachFile(journal.files, async (file) => {
    if ((await isStaged(journal, file)) || (await sideOf(journal, file)) !== 'after') return
    await stageFile(home, journal, file, 'before')
    if ((await sideOf(journal, file)) === 'after') await putInPlace(journal, file, 'before')
  })
  await syncFolders(journal)
}

/** Removes what is still staged, and those of `folders` that are empty. */
export async function tidyUp(journal: Journal, folders: string[]): Promise<void> {
  for (const staged of journal.files.flatMap((file) => [
    stagedFile(journal, file, 'before'),
    stagedFile(journal, file, 'after'),
  ])) {
    if (await exists(staged)) await unlink(staged)
  }
  for (const folder of folders.toReversed()) await rmdir(join(journal.root, folder)).catch(() => {})
}
