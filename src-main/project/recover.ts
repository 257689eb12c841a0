import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '../core/refusal.ts'
import { tryLock } from '../platform/lock.ts'
import {
  type Journal,
  journalLock,
  moveJournal,
  projectLock,
  stateOf,
  unfinishedJournals,
} from './journal/journal.ts'
import { leftToSwap, swap, swapBack, tidyUp } from './journal/swap.ts'
import { nullIfMissing } from './missing.ts'
import { exists } from './paths.ts'

export async function finish(home: string, journal: Journal): Promise<void> {
  await tidyUp(journal, journal.spentFolders)
  await moveJournal(home, journal.id, 'swapping', 'applied')
}

export async function rollBack(home: string, journal: Journal): Promise<void> {
  const state = await stateOf(home, journal.id)
  if (state === 'swapping') {
    await swapBack(home, journal)
    // Tidying removes the staged files, by which a swapping journal knows how far it got.
    await moveJournal(home, journal.id, 'swapping', 'staging')
  } else if (state !== 'staging') return
  await tidyUp(journal, journal.madeFolders)
  await moveJournal(home, journal.id, 'staging', 'rolled_back')
}

async function recover(home: string, journal: Journal): Promise<void> {
  const left = (await stateOf(home, journal.id)) === 'swapping' ? await leftToSwap(journal) : null
  const swapped =
    left !== null &&
    (await swap(journal, left).then(
      () => true,
      () => false,
    ))
  await (swapped ? finish(home, journal) : rollBack(home, journal))
}

/** The caller holds the project's lock, so every unfinished journal of the project is a dead process's. */
export async function recoverProject(home: string, root: string): Promise<void> {
  for (const journal of await unfinishedJournals(home))
    if (journal.root === root) await recover(home, journal)
}

async function removeDrafts(home: string): Promise<void> {
  const names = (await readdir(join(home, 'journals')).catch(nullIfMissing)) ?? []
  for (const name of names.filter((each) => each.endsWith('.draft'))) {
    const lock = await tryLock(home, name.replace(/\.draft$/, ''))
    if (lock) await rm(join(home, 'journals', name), { force: true }).finally(() => lock.release())
  }
}

/**
 * Finishes or rolls back each apply whose process died. One that can't be dealt with yet stays for the next
 * time, and the result says why.
 */
export async function recoverJournals(home: string): Promise<string[]> {
  const problems: string[] = []
  for (const root of new Set((await unfinishedJournals(home)).map((journal) => journal.root))) {
    const lock = await tryLock(home, projectLock(root))
    if (!lock) continue
    try {
      if (await exists(root)) await recoverProject(home, root)
      else
        problems.push(
          `An apply in ${root} was cut short, and that folder is gone. Put it back to have the apply completed.`,
        )
    } catch (error) {
      problems.push(`An apply in ${root} was cut short and is not yet rolled back. ${messageOf(error)}`)
    } finally {
      lock.release()
    }
  }
  await removeDrafts(home)
  return problems
}

/** `running` also covers an apply that is waiting for its turn, and one that is yet to be recovered. */
export async function journalOutcome(
  home: string,
  journalId: string,
): Promise<'applied' | 'rolled_back' | 'running' | 'none'> {
  const lock = await tryLock(home, journalLock(journalId))
  const state = await stateOf(home, journalId).finally(() => lock?.release())
  if (state === 'applied' || state === 'rolled_back') return state
  return lock && state === null ? 'none' : 'running'
}
