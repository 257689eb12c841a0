// Gives both versions the same inputs, and keeps the differences that repeat.
import { aspectsOf, isAnswer, isStuck, type IsWritten, type Outcome, sortOf } from './outcome.ts'
import type { Answer, ReplayJob, Trial } from './probed-runs.ts'
import { smallerThan } from './shrink.ts'
import { keyOf, sizeOf, smallestFirst } from './value.ts'

const MOST_SHOWN_FOR_A_FUNCTION = 3
const MOST_SHRINKING_ROUNDS = 3
const SMALLER_INPUTS_AT_ONCE = 600
/** An input of about this size is not worth two more starts of the runner. */
const SMALL_ENOUGH = 18

const firstLook = { repeats: 2, seed: 0, limitMs: 200 }
const secondLook = { repeats: 6, seed: 2, limitMs: 600 }

export interface Case extends Trial {
  isTested: boolean
}

export interface Result extends Case {
  old: Outcome
  now: Outcome
  marks: string[]
  /** `unconfirmed`: it differed, and was not tried again. `void`: a side gave no steady answer. */
  is: 'same' | 'differs' | 'unconfirmed' | 'void'
}

/** The differences of one function that have one cause. */
export interface Group {
  shown: Result
  size: number
}

export interface Versions {
  replay(side: 'old' | 'now', job: Omit<ReplayJob, 'driver'>): Promise<Answer[]>
  isWritten: IsWritten
  leftMs(): number
}

export class Comparison {
  results: Result[] = []
  groups: Group[] = []
  readonly #versions: Versions
  /** What it costs to start both versions. */
  #roundMs = 0

  constructor(versions: Versions) {
    this.#versions = versions
  }

  async #round(cases: Case[], look: typeof firstLook, share: number): Promise<Result[]> {
    const versions = this.#versions
    const startedAt = performance.now()
    const trials = cases.map(({ id, input }) => ({ id, input }))
    const withinMs = versions.leftMs() * share
    const before = await versions.replay('old', { ...look, trials, withinMs })
    const after = await versions.replay('now', { ...look, trials: trials.slice(0, before.length), withinMs })
    this.#roundMs = performance.now() - startedAt
    return after.map(({ outcome: now, marks }, at) => {
      const old = before[at]!.outcome
      const isVoid = !isAnswer(old) || !isAnswer(now) || (isStuck(old) && isStuck(now))
      const is = isVoid ? 'void' : aspectsOf(old, now, versions.isWritten).length > 0 ? 'unconfirmed' : 'same'
      return { ...cases[at]!, old, now, marks, is }
    })
  }

  /** Differences have one cause when they pass the same changed statements, and are of the same sort. */
  #causeOf({ id, isTested, old, now, marks }: Result): string {
    const way = isStuck(now) ? [] : marks.toSorted()
    return JSON.stringify([
      id,
      isTested,
      sortOf(old),
      sortOf(now),
      aspectsOf(old, now, this.#versions.isWritten),
      way,
    ])
  }

  /** For each function a few: one of each sort before any second, and one that no test makes before the rest. */
  #groupsOf(differing: Result[]): Group[] {
    return [
      ...Map.groupBy(
        smallestFirst(differing, ({ input }) => input),
        ({ id }) => id,
      ).values(),
    ].flatMap((own) => {
      const groups = [...Map.groupBy(own, (each) => this.#causeOf(each)).values()].map(
        ([shown, ...rest]) => ({
          shown: shown!,
          size: rest.length + 1,
        }),
      )
      const sortKey = ({ shown }: Group) => [shown.isTested, sortOf(shown.old), sortOf(shown.now)].join()
      const sorts = [...Map.groupBy(groups, sortKey).values()]
      const tested = sorts.find(([first]) => first!.shown.isTested)
      const firsts = [...new Set([sorts[0]!, ...(tested ? [tested] : []), ...sorts])].map(([first]) => first!)
      const chosen = [...new Set([...firsts, ...groups.filter(({ shown }) => !shown.isTested)])].slice(
        0,
        MOST_SHOWN_FOR_A_FUNCTION,
      )
      for (const group of groups.filter((each) => !chosen.includes(each))) {
        const like = chosen.find((each) => sortKey(each) === sortKey(group))
        if (like) like.size += group.size
      }
      return chosen
    })
  }

  #smaller(groups: Group[], tested: Set<string>): Case[] {
    const open = groups.filter(({ shown }) => !shown.isTested && !isStuck(shown.old) && !isStuck(shown.now))
    return open.flatMap(({ shown: { id, input } }) =>
      smallerThan(input, Math.ceil(SMALLER_INPUTS_AT_ONCE / open.length))
        .filter((each) => !tested.has(id + keyOf(each)))
        .map((each) => ({ id, input: each, isTested: false })),
    )
  }

  /** The groups that one of these now stands for. It is tried in one process a side, so its function must be steady. */
  #shrinkWith(results: Result[], unsteady: Set<string>): Group[] {
    const differing = results.filter(({ is, id }) => is === 'unconfirmed' && !unsteady.has(id))
    const byCause = Map.groupBy(
      smallestFirst(differing, ({ input }) => input),
      (each) => this.#causeOf(each),
    )
    return this.groups.filter((group) => {
      const [smallest] = byCause.get(this.#causeOf(group.shown)) ?? []
      const isBetter = smallest !== undefined && sizeOf(smallest.input) < sizeOf(group.shown.input)
      if (isBetter) group.shown = { ...smallest, is: 'differs' }
      return isBetter
    })
  }

  /** What is found stays in `results` and `groups`, also when the time runs out and this rejects. */
  async run(cases: Case[], tested: Set<string>, { shrinks }: { shrinks: boolean }): Promise<void> {
    this.results = await this.#round(cases, firstLook, 0.15)
    const differing = this.results.filter(({ is }) => is === 'unconfirmed')
    if (differing.length === 0) return
    const likely = this.#groupsOf(differing)
    // Waiting for a hang is slow, so only those that would be shown are tried again.
    const quick = differing.filter(({ old, now }) => !isStuck(old) && !isStuck(now))
    const again = [...new Set([...likely.map(({ shown }) => shown), ...quick])]
    const second = await this.#round(
      [...again, ...(shrinks ? this.#smaller(likely, tested) : [])],
      secondLook,
      0.25,
    )
    const unsteady = new Set<string>()
    for (const [at, { old, now }] of second.slice(0, again.length).entries()) {
      const first = again[at]!
      const repeats = (one: Outcome, other: Outcome) => aspectsOf(one, other, () => true).length === 0
      first.is = repeats(first.old, old) && repeats(first.now, now) ? 'differs' : 'void'
      if (first.is === 'differs') continue
      first.now = { ...now, how: 'unsteady' }
      unsteady.add(first.id)
    }
    this.groups = this.#groupsOf(differing.filter(({ is }) => is === 'differs'))
    let moved = this.#shrinkWith(second.slice(again.length), unsteady)
    for (let round = 1; round < MOST_SHRINKING_ROUNDS; round++) {
      const smaller = this.#smaller(
        moved.filter(({ shown }) => sizeOf(shown.input) > SMALL_ENOUGH),
        tested,
      )
      if (smaller.length === 0 || this.#versions.leftMs() < 2 * this.#roundMs) return
      moved = this.#shrinkWith(await this.#round(smaller, secondLook, 0.15), unsteady)
    }
  }
}
