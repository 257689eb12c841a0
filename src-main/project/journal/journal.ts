import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { bytesOf, sha256 } from '../../core/bytes.ts'
import { parseJson } from '../../core/json.ts'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import { folderName } from '../../platform/lock.ts'
import { nullIfMissing } from '../missing.ts'
import { exists } from '../paths.ts'
import { syncFolder, writeDurably } from './durable.ts'

/** A journal's state is the folder it is in, so changing it is one rename and needs no free space. */
const STATES = ['staging', 'swapping', 'applied', 'rolled_back'] as const
export type JournalState = (typeof STATES)[number]

export interface Version {
  hash: string
  mode: number
}

export interface JournalFile {
  path: string
  before: Version | null
  after: Version | null
}

export interface Journal {
  id: string
  root: string
  /** The git branch that the folder was on, where that is known. */
  branch?: string | null
  files: JournalFile[]
  /** Folders that did not exist before, outermost first. */
  madeFolders: string[]
  /** Folders to remove at the end if they are empty, outermost first. */
  spentFolders: string[]
}

export const projectLock = (root: string): string => `apply-${folderName(root)}`

/** Held from storing a journal's backups until it names them, so that they are not pruned meanwhile. */
export const BACKUPS_LOCK = 'backups'

/** Journals share a few locks, so that lock files don't pile up. */
export const journalLock = (id: string): string => `journal-${sha256(id).slice(0, 2)}`

const journalFile = (home: string, state: JournalState, id: string) =>
  join(home, 'journals', state, `${sha256(id)}.json`)
const backupFile = (home: string, hash: string) => join(home, 'backups', hash)

/** One for each project is enough, under its lock. */
const draftFile = (home: string, root: string) => join(home, 'journals', `${projectLock(root)}.draft`)

async function store(home: string, root: string, file: string, bytes: Uint8Array): Promise<void> {
  const draft = draftFile(home, root)
  try {
    await rm(draft, { force: true })
    await writeDurably(draft, bytes, { mode: 0o600 })
    await rename(draft, file)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}

/** Stores the contents first: a journal never names a backup that isn't there. */
export async function beginJournal(home: string, journal: Journal, contents: Uint8Array[]): Promise<void> {
  const folders = [join(home, 'backups'), ...STATES.map((state) => join(home, 'journals', state))]
  for (const folder of folders) await mkdir(folder, { recursive: true, mode: 0o700 })
  for (const bytes of contents) {
    const hash = sha256(bytes)
    if (!(await intactBackup(home, hash))) await store(home, journal.root, backupFile(home, hash), bytes)
  }
  await syncFolder(join(home, 'backups'))
  const file = journalFile(home, 'staging', journal.id)
  await store(home, journal.root, file, bytesOf(JSON.stringify(journal)))
  await syncFolder(dirname(file))
}

export async function moveJournal(
  home: string,
  id: string,
  from: JournalState,
  to: JournalState,
): Promise<void> {
  await rename(journalFile(home, from, id), journalFile(home, to, id))
  await syncFolder(dirname(journalFile(home, to, id)))
}

export async function stateOf(home: string, id: string): Promise<JournalState | null> {
  // In the order a journal moves in, so that one that moves meanwhile is still found.
  for (const state of STATES) if (await exists(journalFile(home, state, id))) return state
  return null
}

export async function readJournalFile(file: string): Promise<Journal | null> {
  const text = await readFile(file, 'utf8').catch(nullIfMissing)
  const journal: unknown = parseJson(text ?? '')
  return (journal ?? null) as Journal | null
}

export const readApplied = (home: string, id: string): Promise<Journal | null> =>
  readJournalFile(journalFile(home, 'applied', id))

export async function unfinishedJournals(home: string): Promise<Journal[]> {
  const journals: Journal[] = []
  for (const state of ['staging', 'swapping']) {
    const folder = join(home, 'journals', state)
    for (const name of (await readdir(folder).catch(nullIfMissing)) ?? []) {
      const journal = await readJournalFile(join(folder, name))
      if (journal) journals.push(journal)
    }
  }
  return journals
}

async function intactBackup(home: string, hash: string): Promise<Uint8Array | null> {
  const bytes = await readFile(backupFile(home, hash)).catch(nullIfMissing)
  return bytes && sha256(bytes) === hash ? bytes : null
}

export async function readBackup(home: string, path: string, { hash }: Version): Promise<Uint8Array> {
  const bytes = await intactBackup(home, hash)
  if (bytes) return bytes
  throw new Refusal(
    'not_found',
    `The backup of ${path} is missing or damaged (${backupFile(home, hash)}). Backups are kept for ${limits.undoDays} days. Restore the file by hand.`,
  )
}
