import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { limits } from '../../core/limits.ts'
import { withLock } from '../../platform/lock.ts'
import { nullIfMissing } from '../missing.ts'
import { BACKUPS_LOCK, readJournalFile, unfinishedJournals } from './journal.ts'

const DAY_MS = 24 * 60 * 60 * 1000

const filesIn = async (folder: string) =>
  ((await readdir(folder).catch(nullIfMissing)) ?? []).map((name) => ({ name, file: join(folder, name) }))

async function neededBackups(home: string): Promise<Set<string | undefined>> {
  // In the order a journal moves in, so that one that moves meanwhile is still found.
  const journals = await unfinishedJournals(home)
  for (const { file } of await filesIn(join(home, 'journals', 'applied'))) {
    const isRecent = Date.now() - (await stat(file)).mtimeMs < limits.undoDays * DAY_MS
    const journal = isRecent && (await readJournalFile(file))
    if (journal) journals.push(journal)
  }
  return new Set(
    journals.flatMap(({ files }) => files.flatMap(({ before, after }) => [before?.hash, after?.hash])),
  )
}

/** Removes the backups that neither recovery nor a recent apply's undo needs. The journals are small, and stay. */
export const pruneBackups = (home: string): Promise<void> =>
  withLock(home, BACKUPS_LOCK, async () => {
    const needed = await neededBackups(home)
    for (const { name, file } of await filesIn(join(home, 'backups')))
      if (!needed.has(name)) await rm(file, { force: true })
  })
