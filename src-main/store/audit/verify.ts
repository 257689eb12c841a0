import { ChainWalk, checkpointIsSigned, contentHashOf, type Verification } from '../../core/audit/chain.ts'
import { notedSigners } from '../archives.ts'
import type { Store } from '../store.ts'
import { holdsHead } from './chain-rows.ts'
import { chainPages, refuseIfReset, type Snapshot } from './snapshot.ts'

/** Servers that share a database may each have a key of their own. Elsewhere only this store's key signs. */
export function usualSigners({ kind, key, location }: Store): string[] | null {
  if (kind === 'sqlite') return [...new Set([key.fingerprint, ...notedSigners(location)])]
  return process.env.COUNTERSIGN_SIGNING_KEY ? [key.fingerprint] : null
}

export async function verifyLog(
  { db }: Store,
  snapshot: Snapshot,
  trusted: string[] | null,
  signal?: AbortSignal,
): Promise<Verification> {
  const walk = new ChainWalk(trusted)
  walk.expected = snapshot.heads
  for await (const entries of chainPages(db, snapshot)) {
    signal?.throwIfAborted()
    for (const entry of entries) {
      if ('signature' in entry) walk.checkpoint(entry)
      else
        walk.event({
          seq: entry.seq,
          previous: entry.previous,
          hash: entry.hash,
          contentHash: contentHashOf(entry),
        })
    }
    if (walk.settled) break
  }
  walk.end()
  await refuseIfReset(db, snapshot)
  return walk.result()
}

/** A few look-ups: the log ends at a signed event, and holds every known head. It reads no event's content. */
export async function endIsSound({ db }: Store, { lastSeq, tip, heads }: Snapshot): Promise<boolean> {
  if ((tip?.seq ?? 0) !== lastSeq || (tip && !checkpointIsSigned(tip))) return false
  const held = await Promise.all([...heads, ...(tip ? [tip] : [])].map((head) => holdsHead(db, head)))
  return !held.includes(false)
}
