// Proves the undoing of a culprit's hunks on today's code. Only the project's real checks decide what is kept.
import { withStep } from '../../core/edits/edit-stack.ts'
import type { Draft, EditSession, Trial } from '../../core/ports.ts'
import {
  commitText,
  describeOrigin,
  editsText,
  type Regression,
  type Undoing,
} from '../../core/regression.ts'
import { count } from '../../core/words.ts'
import { type Failure, failureOfTest } from './failures.ts'
import {
  eachAlone,
  fewest,
  type Narrowed,
  narrowToday,
  type Tools,
  undosToday,
  withUndone,
} from './narrow.ts'
import type { Hunk } from './undo/hunks.worker.ts'

const LONGEST_SUBJECT = 60

/** `of` counts all the culprit's hunks of code. */
export function draftOf(origin: Omit<Regression, 'undoing'>, taken: number, of: number): Draft {
  const { commit } = origin
  const subject =
    commit &&
    commit.subject.length > LONGEST_SUBJECT &&
    `${commit.subject.slice(0, LONGEST_SUBJECT).toWellFormed()}…`
  const isShare = taken < of && origin.alsoBrokenBy.length === 0
  const share = isShare
    ? `${taken} of ${count(of, 'hunk')} of code, and leaves the rest`
    : count(taken, 'hunk')
  return {
    title: `Take back ${count(taken, 'hunk')} of ${commitText(commit && subject ? { ...commit, subject } : commit)}${origin.alsoBrokenBy.length > 0 ? ' and later work' : ''}`,
    reason: [
      describeOrigin(origin),
      `This takes back ${editsText(origin)}: it undoes ${share}.`,
      'Found by search: the tests pass without that edit, but only you can tell what it was for.',
      'If it was deliberate, skip this change and update the tests instead.',
    ].join(' '),
  }
}

function holds({ verdict, tests }: Trial, mended: readonly Failure[]): boolean {
  // A rewritten test means that the hunks held an expectation.
  if (verdict.rewritten.length > 0 || mended.every(({ name }) => verdict.flaky.includes(name))) return false
  if (verdict.proof !== 'passing') return verdict.proof === 'proven'
  return tests !== null && mended.every((failure) => failure.seenIn(tests).status === 'passed')
}

/** Gives the hunks whose undoing holds, left open in the workspace, or why none does. */
export async function takeBack(
  editSession: EditSession,
  tools: Tools,
  { hunks, mended, from }: Narrowed,
  mayEdit: (path: string) => boolean,
): Promise<Hunk[] | Undoing> {
  const { versions, trials } = tools
  const { workspace } = editSession
  const kept = await workspace.edits()
  const stepOf = async (some: Hunk[]) =>
    versions.step(versions.today, await withUndone(versions, versions.today, undosToday(some)))
  const inScope = async (some: Hunk[]) => (await stepOf(some)).every(({ path }) => mayEdit(path))
  const open = async (some: Hunk[]) => workspace.setEdits(withStep(kept, await stepOf(some)))
  async function tried(some: Hunk[]): Promise<Trial> {
    trials.checkTime()
    await open(some)
    return editSession.trial().finally(() => editSession.discard())
  }
  const suffice = async (some: Hunk[]) => (await inScope(some)) && holds(await tried(some), mended)
  const opened = async (some: Hunk[]) => open(some).then(() => some)

  if (!(await inScope(hunks))) return { kind: 'out_of_scope' }
  const first = await tried(hunks)
  if (holds(first, mended)) return opened(hunks)
  // Other tests, or a linter, may need more of the edit undone than the failing tests do.
  if (from.length > hunks.length && (await suffice(from))) return opened(await fewest(from, suffice))
  // Or less: one hunk can hold both the fault and something that other tests now count on.
  const { regressed, reasons } = first.verdict
  const broken = (first.tests?.tests ?? []).filter(({ id }) => regressed.includes(id))
  const wanted = [...mended, ...broken.map(failureOfTest)]
  const parts = hunks.flatMap((hunk) => hunk.parts)
  const finer = await narrowToday(tools, eachAlone(parts), wanted, wanted.length)
  if (finer && (await suffice(finer.hunks))) return opened(finer.hunks)
  return regressed.length > 0
    ? { kind: 'breaks', tests: regressed }
    : { kind: 'unproven', reason: reasons.join(' ') }
}
