// Where failing tests began to fail, and the words for it.
import type { LineRange } from './evidence.ts'
import type { Commit } from './history.ts'
import { rangeText } from './strength.ts'
import { count, firstFew } from './words.ts'

/** What came of taking the edit back. */
export type Undoing =
  | { kind: 'proposed'; changeId: string }
  | { kind: 'breaks'; tests: string[] }
  | { kind: 'unproven'; reason: string }
  | { kind: 'not_asked' | 'rewritten_since' | 'not_enough' | 'out_of_scope' | 'out_of_time' }

export interface Regression {
  /** Test ids, or the name of a file or command that fails as a whole. */
  tests: string[]
  /** null: the uncommitted edits. */
  commit: Commit | null
  /** Later commits that may be at fault in its place, since the tests can't run between them. */
  orLater: number
  /** Later edits that break the same tests again. */
  alsoBrokenBy: (Commit | null)[]
  /** Where the hunks at fault are in today's code. */
  hunks: LineRange[]
  undoing: Undoing
}

/** A regression with its hunks as they were made, masked. */
export type Culprit = Regression & { diff: string }

export const commitText = (commit: Commit | null): string =>
  commit ? `commit ${commit.id.slice(0, 7)} "${commit.subject}"` : 'the uncommitted edits'

export function describeOrigin(regression: Omit<Regression, 'undoing'>): string {
  const { tests, commit, orLater, alsoBrokenBy, hunks } = regression
  const again = alsoBrokenBy.length > 0 ? `, and again with ${firstFew(alsoBrokenBy.map(commitText))}` : ''
  const names = firstFew(tests.map((test) => `"${test}"`))
  const by = commit ? ` (${commit.author}, ${commit.date})` : ''
  const doubt =
    orLater > 0 ? `, or with up to ${count(orLater, 'later edit')} between which no test runs` : ''
  const where = hunks.length > 0 ? `, at ${firstFew(hunks.map(rangeText))}` : ''
  return `${names} began to fail with ${commitText(commit)}${by}${doubt}${again}${where}.`
}

/** Whose work it is to take back. */
export function editsText({ commit, alsoBrokenBy }: Pick<Regression, 'commit' | 'alsoBrokenBy'>): string {
  const edits = [commit, ...alsoBrokenBy].map((each) =>
    each ? `an edit by ${each.author}` : 'an uncommitted edit',
  )
  return edits.join(', and ')
}

export function describeUndoing({ undoing, ...origin }: Regression): string {
  switch (undoing.kind) {
    case 'proposed':
      return `Change ${undoing.changeId} takes back ${editsText(origin)}.`
    case 'breaks':
      return `Taking that back breaks ${firstFew(undoing.tests.map((test) => `"${test}"`))}, so the edit may be deliberate, and the failing test out of date.`
    case 'unproven':
      return `Taking that back did not pass the checks. ${undoing.reason}`
    case 'rewritten_since':
      return 'Later work has rewritten those lines, so the edit was not taken back.'
    case 'not_enough':
      return "Taking that back is not enough on today's code."
    case 'out_of_scope':
      return 'That is outside this review. Review the whole project to have it taken back.'
    case 'out_of_time':
      return 'The time ran out before it could be taken back. Raise the time limit.'
    case 'not_asked':
      return ''
  }
}

export const describeRegression = (regression: Regression): string =>
  `${describeOrigin(regression)} ${describeUndoing(regression)}`.trim()
