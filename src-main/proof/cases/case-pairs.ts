// Finds, for each case in the old test files, what became of it.
import { keepsExpectations, missingFrom } from '../../languages/test-cases/expectations.ts'
import type { SourceCase } from '../../languages/test-cases/read-cases.ts'

export interface CasePair {
  /** null: the case is new. */
  before: SourceCase | null
  /** null: the case is gone. */
  after: SourceCase | null
  /** `edited` keeps every expectation, and `gained` has more. */
  change: 'new' | 'gone' | 'none' | 'edited' | 'gained' | 'weakened'
}

/** The share of two cases' words that they must have in common to be one case. */
const ALIKE = { sameTitle: 0.3, otherTitle: 0.6 }

/** Comparing every gone case with every new one is skipped beyond this. */
const MOST_COMPARISONS = 50_000

const sameItems = (a: readonly string[], b: readonly string[]) =>
  a.length === b.length && a.every((item, at) => item === b[at])

function changeBetween(before: SourceCase, after: SourceCase): CasePair['change'] {
  if (sameItems(before.body, after.body) && sameItems(before.surroundings, after.surroundings)) return 'none'
  if (!keepsExpectations(before.expectations, after.expectations)) return 'weakened'
  const size = ({ expectations }: SourceCase) => expectations.assertions.length + expectations.values.length
  return size(after) > size(before) ? 'gained' : 'edited'
}

function likeness(a: SourceCase, b: SourceCase): number {
  const [first = [], second = []] = [a, b].map(({ body }) => body.filter((token) => /\w/.test(token)))
  return (2 * (first.length - missingFrom(second, first).length)) / (first.length + second.length || 1)
}

const titleOf = ({ titles }: SourceCase) => titles.at(-1)

/** From the surest sign that two cases are the same to the weakest. */
const keys: ((each: SourceCase) => unknown[])[] = [
  ({ path, titles, body }) => [path, titles, body],
  (each) => [titleOf(each), each.body],
  ({ path, titles }) => [path, titles],
  ({ body }) => body,
]

export function pairCases(before: readonly SourceCase[], after: readonly SourceCase[]): CasePair[] {
  const [gone, fresh] = [new Set(before), new Set(after)]
  const pairs: CasePair[] = []
  const pair = (old: SourceCase, now: SourceCase) => {
    gone.delete(old)
    fresh.delete(now)
    pairs.push({ before: old, after: now, change: changeBetween(old, now) })
  }
  for (const keyOf of keys) {
    const waiting = Map.groupBy(fresh, (each) => JSON.stringify(keyOf(each)))
    for (const old of gone) {
      const now = waiting.get(JSON.stringify(keyOf(old)))?.shift()
      if (now) pair(old, now)
    }
  }
  const candidates = gone.size * fresh.size > MOST_COMPARISONS ? [] : [...gone]
  const margins = candidates.flatMap((old) =>
    [...fresh].map((now) => {
      const needed = titleOf(old) === titleOf(now) ? ALIKE.sameTitle : ALIKE.otherTitle
      return { old, now, margin: old.isDoctest === now.isDoctest ? likeness(old, now) - needed : -1 }
    }),
  )
  for (const { old, now } of margins.filter(({ margin }) => margin >= 0).sort((a, b) => b.margin - a.margin))
    if (gone.has(old) && fresh.has(now)) pair(old, now)
  return [
    ...pairs,
    ...[...gone].map((old): CasePair => ({ before: old, after: null, change: 'gone' })),
    ...[...fresh].map((now): CasePair => ({ before: null, after: now, change: 'new' })),
  ]
}
