// Tells which result of one run is which of another, when their ids differ.
import type { CheckResult, TestResult } from '../../core/check.ts'
import { stemOfName } from './ownership.ts'
import type { TestEdits } from './test-edits.ts'

/** From a test's id in one run to its result in another. */
export type Renames = Map<string, TestResult>

type KeyOf = (test: TestResult, side: 'before' | 'after') => unknown

/** A name without what can differ from run to run: numbers, addresses, times, UUIDs and temporary names. */
const skeleton = (name: string) =>
  name.replace(/\btmp\w+|\b[\da-f]{4,}\b|[\w.]*\d[\w.]*/gi, '#').replace(/#([-:/ ]#)+/g, '#')

class Matching {
  readonly renames: Renames = new Map()
  readonly #gone: Set<TestResult>
  readonly #fresh: Set<TestResult>

  constructor(before: readonly TestResult[], after: readonly TestResult[]) {
    const without = (tests: readonly TestResult[], others: readonly TestResult[]) => {
      const ids = new Set(others.map(({ id }) => id))
      return new Set(tests.filter(({ id }) => !ids.has(id)))
    }
    this.#gone = without(before, after)
    this.#fresh = without(after, before)
  }

  /** Pairs, in order, the results that are left and share a key. Returns the old ids. */
  by(keyOf: KeyOf, { evenly = false } = {}): string[] {
    if (this.#gone.size === 0) return []
    const waiting = Map.groupBy(this.#fresh, (test) => keyOf(test, 'after'))
    return [...Map.groupBy(this.#gone, (test) => keyOf(test, 'before'))].flatMap(([key, gone]) => {
      const fresh = key ? (waiting.get(key) ?? []) : []
      if (evenly && fresh.length !== gone.length) return []
      return gone.slice(0, fresh.length).map((old, at) => {
        this.#gone.delete(old)
        this.#fresh.delete(fresh[at]!)
        this.renames.set(old.id, fresh[at]!)
        return old.id
      })
    })
  }

  /** Rows whose ids hold something random. */
  byShape(applies: (test: TestResult, side: 'before' | 'after') => boolean): string[] {
    const keyed =
      (shape: (name: string) => string): KeyOf =>
      (test, side) =>
        applies(test, side) && `${test.file}\0${shape(test.name)}`
    return [...this.by(keyed(skeleton)), ...this.by(keyed(stemOfName), { evenly: true })]
  }
}

export function renamed(check: CheckResult, renames: Renames): CheckResult {
  const tests = check.tests.map((test) => {
    const { id, name, file } = renames.get(test.id) ?? test
    return { ...test, id, name, file }
  })
  return { ...check, tests }
}

/** A run of the same test files as `reference`, with its ids. */
export function alignedTo(reference: CheckResult, run: CheckResult): CheckResult {
  const matching = new Matching(run.tests, reference.tests)
  matching.byShape(() => true)
  return renamed(run, matching.renames)
}

export interface Identity {
  renames: Renames
  /** The old ids of the tests that are in another file or under another name. */
  moved: string[]
  /** The new ids that will be different again in the next run. */
  unstable: Set<string>
}

/** Which of the new code's results is each of the old code's. */
export function identify(before: CheckResult, after: CheckResult, edits: TestEdits): Identity {
  const matching = new Matching(before.tests, after.tests)
  const pairOf = (test: TestResult, side: 'before' | 'after') => edits.pairOf(test, side)
  const numbers = new Map(edits.pairs.map((pair, at) => [pair, at]))
  const staysPut = (test: TestResult, side: 'before' | 'after') => {
    const pair = pairOf(test, side)
    return (
      !pair ||
      (pair.before?.path === pair.after?.path && String(pair.before?.titles) === String(pair.after?.titles))
    )
  }
  const unstable = matching.byShape(
    (test, side) => staysPut(test, side) && (pairOf(test, side)?.change ?? 'none') === 'none',
  )

  // Renaming a failing test while bending it is only another way to delete it.
  const inPair =
    (rest: (name: string) => string): KeyOf =>
    (test, side) => {
      const pair = pairOf(test, side)
      const isBent =
        pair?.change === 'weakened' && test.status === 'failed' && side === 'before' && !staysPut(test, side)
      return pair && !isBent && `${numbers.get(pair)}\0${rest(test.name)}`
    }
  const touched = new Set(edits.split.testFiles.map(({ path }) => path))
  const paired = [
    ...matching.by(inPair((name) => name)),
    ...matching.by(inPair((name) => name.slice(stemOfName(name).length))),
    ...matching.by(inPair(() => '')),
    // In a language whose cases can't be read, the name is all that there is to go by.
    ...matching.by((test, side) => !pairOf(test, side) && touched.has(test.file ?? '') && test.name),
  ]
  const earlier = new Map(before.tests.map((test) => [test.id, test]))
  const hasMoved = (id: string) =>
    !pairOf(earlier.get(id)!, 'before') || !staysPut(earlier.get(id)!, 'before')
  return {
    renames: matching.renames,
    moved: paired.filter(hasMoved),
    unstable: new Set(unstable.map((id) => matching.renames.get(id)!.id)),
  }
}
