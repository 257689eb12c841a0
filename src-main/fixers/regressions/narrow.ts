// The fewest hunks of a culprit whose undoing makes the tests pass.
import type { Files, StoredFile } from '../../core/history.ts'
import { smallerFailing } from '../../proof/culprit/minimise.ts'
import type { Failure } from './failures.ts'
import type { Trials } from './trials.ts'
import type { Hunk } from './undo/hunks.worker.ts'
import { type Undo, undone } from './undo/undo.ts'
import type { Versions } from './versions.ts'

const MOST_TRIED_ALONE = 10

export interface Tools {
  versions: Versions
  trials: Trials
}

export interface Narrowed {
  /** Empty when no run tells which are at fault. */
  hunks: Hunk[]
  /** What passes today once they are undone. */
  mended: Failure[]
  /** The larger set that they were narrowed from, which mends the same. */
  from: Hunk[]
}

export const undosToday = (hunks: readonly Hunk[]): Undo[] => hunks.flatMap(({ today }) => today ?? [])

export async function withUndone(versions: Versions, files: Files, undos: readonly Undo[]): Promise<Files> {
  const read = new Map<string, StoredFile | null>()
  for (const { path } of undos) read.set(path, await versions.read(files, path))
  return new Map([...files, ...undone(undos, (path) => read.get(path) ?? null)])
}

export async function fewest(hunks: Hunk[], suffice: (some: Hunk[]) => Promise<boolean>): Promise<Hunk[]> {
  let found = hunks
  for await (const fewer of smallerFailing(hunks, suffice)) found = fewer
  return found
}

async function passingOn({ trials }: Tools, files: Files, failures: Failure[]): Promise<Failure[]> {
  const passing: Failure[] = []
  for (const failure of failures)
    if ((await trials.see(files, failure, failures)).status === 'passed') passing.push(failure)
  return passing
}

/** Narrows the first of `starts` that, undone on today's code, makes at least `needed` of the tests pass. */
export async function narrowToday(tools: Tools, starts: Hunk[][], failures: Failure[], needed = 1) {
  const { versions } = tools
  const mendedBy = async (some: Hunk[], wanted: Failure[]) =>
    passingOn(tools, await withUndone(versions, versions.today, undosToday(some)), wanted)
  for (const start of starts) {
    const from = start.filter(({ today }) => today)
    const mended = from.length > 0 ? await mendedBy(from, failures) : []
    if (mended.length < needed) continue
    const hunks = await fewest(from, async (some) => (await mendedBy(some, mended)).length === mended.length)
    return { hunks, mended, from } satisfies Narrowed
  }
  return null
}

export const eachAlone = (hunks: Hunk[]): Hunk[][] => hunks.slice(0, MOST_TRIED_ALONE).map((hunk) => [hunk])

/** `bad` is the code as the culprit left it, with the tests that passed before. */
export async function narrow(tools: Tools, all: Hunk[], bad: Files, failures: Failure[]): Promise<Narrowed> {
  const direct = await narrowToday(tools, [all], failures)
  if (direct) return direct
  // Later work builds on the culprit, so it can be undone as a whole only where it was made.
  const mendsThen = async (some: Hunk[]) => {
    const undos = some.map(({ atTheTime }) => atTheTime)
    const files = await withUndone(tools.versions, bad, undos)
    return (await passingOn(tools, files, failures.slice(0, 1))).length > 0
  }
  const hunks = all.length > 0 && (await mendsThen(all)) ? await fewest(all, mendsThen) : []
  const suspects = hunks.length > 0 ? hunks : all
  const edited = suspects.filter(({ removed }) => removed.length > 0)
  // A line of a hunk can often be undone where the whole of it no longer can.
  const parts = suspects.flatMap((hunk) => (hunk.today ? [] : hunk.parts))
  const starts = [hunks, edited, ...eachAlone(suspects), [...hunks, ...parts], ...eachAlone(parts)]
  return (await narrowToday(tools, starts, failures)) ?? { hunks, mended: [], from: [] }
}

/** For a test that a later edit has broken a second time. `own` are the first culprit's hunks. */
export async function narrowWithLater(tools: Tools, own: Hunk[], later: Hunk[], failures: Failure[]) {
  if (later.length === 0) return null
  const starts = [later, ...eachAlone(later)].map((some) => [...own, ...some])
  const found = await narrowToday(tools, starts, failures)
  // Only what the tests need of later work is ever undone.
  return found?.hunks.some((hunk) => own.includes(hunk)) ? { ...found, from: found.hunks } : null
}
