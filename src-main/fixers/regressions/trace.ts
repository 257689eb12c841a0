// Finds the step in a project's history at which a test began to fail.
import type { Files, PastCommit } from '../../core/history.ts'
import { boundsOf, changesIn, nextVersion, type Sighting } from './bisect.ts'
import { breadths, failedWith, type Failure, unknown } from './failures.ts'
import { suspicionOf, weightsOf } from './likelihood.ts'
import type { Trials } from './trials.ts'
import type { Versions } from './versions.ts'

/** A commit that changed code, or with null the uncommitted edits. */
export interface Step {
  commit: PastCommit | null
  /** The commit that it was made on. */
  parent: string
  paths: string[]
}

export interface Origin {
  /** Newest first. There are several when the test gives no result between them. */
  steps: Step[]
  /** The code before them, with the tests that pass on it. */
  good: Files
  /** Orders origins, the newest first. */
  age: number
}

/** Whose tests run on old code: its own where it has the failing one, or always today's. */
type Tests = 'own' | 'today'

export class Tracer {
  readonly #versions: Versions
  readonly #trials: Trials
  readonly #failures: readonly Failure[]
  readonly #branches = new Map<string, Step[]>()

  constructor(versions: Versions, trials: Trials, failures: readonly Failure[]) {
    this.#versions = versions
    this.#trials = trials
    this.#failures = failures
  }

  /** null for a test that was not seen to pass, or that does not always fail today. */
  async trace(failure: Failure, steps: Step[]): Promise<Origin | null> {
    const { today } = this.#versions
    const atTip = failedWith(failure.message)
    for (const tests of ['own', 'today'] as const) {
      const origin = await this.#search(failure, steps, { ...atTip, way: `${tests} ${atTip.way}` }, tests)
      if (!origin) return null
      const fails = async () => (await this.#trials.see(today, failure, this.#failures)).status !== 'passed'
      const { breadth } = this.#trials
      if (!(await fails())) {
        for (const wider of breadths.slice(breadths.indexOf(breadth) + 1)) {
          this.#trials.breadth = wider
          if (await fails()) return this.trace(failure, steps)
        }
        this.#trials.breadth = breadth
        return null
      }
      // If the old form of the test passes on the newer code too, it was the test that changed.
      const bad = await this.#versions.at(origin.steps[0]!.commit?.id ?? null)
      if (!bad) return null
      const withOldTests = await this.#versions.combine(bad, origin.good)
      const others = await this.#heldBy(origin.good)
      if ((await this.#trials.see(withOldTests, failure, others)).status !== 'passed') return origin
    }
    return null
  }

  async #heldBy(files: Files): Promise<Failure[]> {
    const held: Failure[] = []
    for (const failure of this.#failures) if (await this.#versions.mayHold(files, failure)) held.push(failure)
    return held
  }

  /** The ways to run a test on old code, until one gives a result. */
  async *#formsOf(old: Files, failure: Failure, tests: Tests): AsyncGenerator<[Tests, Files]> {
    const versions = this.#versions
    if (tests === 'own' && (await versions.mayHold(old, failure))) yield ['own', old]
    yield ['today', await versions.combine(old, versions.today)]
    // Where tests are compiled together, another of today's may need code that came later.
    const holders = await versions.holdersOf(failure)
    if (holders.length > 0)
      yield [
        'today',
        await versions.combine(old, new Map([...old].filter(([path]) => !holders.includes(path)))),
      ]
  }

  async #see(commit: string, failure: Failure, tests: Tests): Promise<Sighting & { files?: Files }> {
    const old = await this.#versions.at(commit)
    if (!old) return unknown
    for await (const [whose, files] of this.#formsOf(old, failure, tests)) {
      const on = `${commit.slice(0, 7)}${whose === 'today' ? ", with today's tests" : ''}`
      const { status, way } = await this.#trials.see(files, failure, await this.#heldBy(files), { on })
      if (status !== 'unknown') return { status, way: `${whose} ${way}`, files }
    }
    return unknown
  }

  async #search(failure: Failure, steps: Step[], atTip: Sighting, tests: Tests): Promise<Origin | null> {
    const weights = weightsOf(steps, suspicionOf(this.#failures))
    const seen = new Map<number, Sighting & { files?: Files }>([[0, atTip]])
    for (let next = nextVersion(seen, weights); next !== null; next = nextVersion(seen, weights))
      seen.set(next, await this.#see(steps[next - 1]!.parent, failure, tests))
    const bounds = boundsOf(seen)
    // A merge may bring the fault, or a test together with the code that passed it and the fault.
    const turns = changesIn(seen).flatMap(([newer, older]) => (older === newer + 1 ? newer : []))
    for (const age of turns.filter((turn) => !bounds || turn >= bounds.bad)) {
      const within = await this.#searchMerged(failure, steps[age]!, tests)
      if (within) return { ...within, age: age + within.age / (within.age + 1) }
    }
    return (
      bounds && {
        steps: steps.slice(bounds.bad, bounds.good),
        good: seen.get(bounds.good)!.files!,
        age: bounds.bad,
      }
    )
  }

  async #searchMerged(failure: Failure, { commit, parent }: Step, tests: Tests): Promise<Origin | null> {
    for (const tip of commit?.parents.slice(1) ?? []) {
      const atTip = await this.#see(tip, failure, tests)
      if (atTip.status !== 'failed') continue
      const steps = this.#branches.get(tip) ?? (await stepsFrom(this.#versions, tip, parent))
      this.#branches.set(tip, steps)
      const origin = await this.#search(failure, steps, atTip, tests)
      if (origin) return origin
    }
    return null
  }
}

/** The commits that changed code, from `tip` back to `stop`. No other needs a run. */
export async function stepsFrom(
  { history, isCode }: Versions,
  tip: string,
  stop: string | null,
): Promise<Step[]> {
  return (await history.commits(tip, stop)).flatMap((commit) => {
    const [[parent], paths] = [commit.parents, commit.paths.filter(isCode)]
    return parent && paths.length > 0 ? { commit, parent, paths } : []
  })
}
