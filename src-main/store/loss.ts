// A store that has lost its latest events has also lost what they did: an incident, a rule, a revoked token.
import { stat } from 'node:fs/promises'
import { Outage } from '../core/outage.ts'
import { generationOf, holdsHead } from './audit/chain-rows.ts'
import type { KnownHead, KnownHeads } from './audit/known-heads.ts'
import type { Db } from './schema.ts'
import { saveSettings, storedSetting } from './workstation/settings.ts'

const SMALLEST_PAGE = 512

const acceptance = ({ hash }: KnownHead) => `accepted-loss/${hash}`

/** The events that this computer saw committed and the store lacks, but for those whose loss an Admin has accepted. */
export async function lostHeads(db: Db, knownHeads: KnownHeads): Promise<KnownHead[]> {
  const known = await knownHeads.list()
  const generation = await generationOf(db)
  const lost: KnownHead[] = []
  for (const head of known.filter((each) => each.generation >= generation)) {
    if (!(await holdsHead(db, head)) && !(await storedSetting(db, acceptance(head)))) lost.push(head)
  }
  return lost
}

export const acceptLoss = (db: Db, heads: KnownHead[]): Promise<void> =>
  saveSettings(db, Object.fromEntries(heads.map((head) => [acceptance(head), true])))

const sizeOf = async (file: string) => (await stat(file).catch(() => null))?.size

/** SQLite takes an empty file for a new database, and fills a page that is cut short with zeros. */
export async function refuseCutFile(file: string, knownHeads: KnownHeads): Promise<void> {
  const wasUsed = (await knownHeads.list()).length > 0
  // The write-ahead log may hold the rest of a page that a crash cut short.
  const isMidWrite = Boolean(await sizeOf(`${file}-wal`))
  const size = await sizeOf(file)
  if (size === undefined || (size === 0 ? !wasUsed : isMidWrite || size % SMALLEST_PAGE === 0)) return
  throw new Outage(
    'store',
    `The store ${file} is damaged: it was cut short, and is left as it is. Restore it from a backup, or move it away to start an empty store.`,
  )
}
