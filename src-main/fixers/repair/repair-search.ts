// Works through the failures, one cause at a time, until none is left or nothing more is worth trying.
import type { EditSession } from '../../core/ports.ts'
import { count } from '../../core/words.ts'
import { changeIn, choose } from './choose.ts'
import { confirm, type Step } from './confirm.ts'
import { type Sources, withEdit } from './edit.ts'
import { explain } from './explain.ts'
import { LeadList } from './lead-list.ts'
import type { Lead } from './leads.ts'
import type { Planner } from './planner.ts'
import type { Candidate } from './ranking/candidates.ts'
import { CREDIBILITY, credibilityOf, type Fix } from './ranking/merit.ts'
import { search } from './search.ts'
import type { Survey } from './survey.ts'
import { type ObservedTest, reaches } from './testers/tester.ts'

const MOST_UNSETTLED = 8
/** After this many tests that nothing mends, the code that they run is searched only for glaring slips. */
const MOST_HOPELESS = 3
const MOST_DROPPED = 3
const QUICK_TEST_MS = 30
const PROGRESS_EVERY_MS = 250

/** The code, and how the tests fare on it. */
interface State {
  sources: Sources
  tests: ObservedTest[]
}

interface Found extends Step {
  fix: Fix
  state: State
}

/** A crash hides what comes after it, so it goes first. Then the test that is cheapest and runs least. */
function pickTarget(failing: readonly ObservedTest[], suiteIsBroken: boolean): ObservedTest | undefined {
  const cost = (test: ObservedTest) => Math.max(QUICK_TEST_MS, test.durationMs)
  const crash = suiteIsBroken ? failing.find((test) => test.crashed) : undefined
  return crash ?? failing.toSorted((a, b) => cost(a) - cost(b) || a.seen.length - b.seen.length)[0]
}

const keyOf = ({ path, line, text }: Candidate) => `${path}:${line}:${text}`

export class RepairSearch {
  kept = 0
  tried = 0
  outOfTime = false
  /** A test fails because of code that may not be edited. */
  failsElsewhere = false
  readonly #editSession: EditSession
  readonly #planner: Planner
  readonly #survey: Survey
  readonly #deadline: number
  readonly #patienceMs: number
  readonly #dropped = new Set<string>()
  readonly #givenUp = new Set<string>()
  readonly #scope: ReadonlySet<string>
  /** Failing tests that run nothing in the scope. */
  readonly #unrelated = new Set<string>()
  readonly #leads = new LeadList()
  #state: State
  #reportedAt = 0

  constructor(
    editSession: EditSession,
    planner: Planner,
    survey: Survey,
    { sources, scope }: { sources: Sources; scope: ReadonlySet<string> },
    deadline: number,
  ) {
    this.#editSession = editSession
    this.#planner = planner
    this.#survey = survey
    this.#scope = scope
    this.#deadline = deadline
    this.#patienceMs = (deadline - Date.now()) / 10
    this.#state = { sources, tests: survey.tests }
  }

  async run(): Promise<void> {
    let drops = 0
    while (this.#editSession.currentTests()?.outcome !== 'passed') {
      const target = this.#target(this.#state.tests.filter((test) => !this.#isDoneWith(test)))
      if (!target) break
      if (Date.now() >= this.#deadline) {
        this.outOfTime = true
        break
      }
      const chain = await this.#chainFrom(target)
      if (this.#unrelated.has(target.id)) continue
      // A fix outside the scope is never proposed. It stays in the state, where it explains its failures.
      const own = chain.filter(({ path }) => this.#scope.has(path))
      const confirmed = await confirm(this.#editSession, own)
      const dropped = own[confirmed.steps]
      const standing = dropped ? chain.slice(0, chain.indexOf(dropped)) : chain
      this.kept += confirmed.changes
      this.failsElsewhere ||= standing.length > confirmed.steps
      this.#state = standing.at(-1)?.state ?? this.#state
      // A test that failed for two reasons may be within reach now.
      for (const { fix } of standing) fix.unmended.forEach((id) => this.#givenUp.delete(id))
      if (dropped) this.#dropped.add(keyOf(dropped.fix.candidate))
      drops = dropped ? drops + 1 : 0
      if (chain.length === 0 || drops >= MOST_DROPPED) this.#givenUp.add(target.id)
    }
  }

  /** The lines that the failing tests point at, with every kept change. */
  async suspects(limit: number) {
    await this.#planner.call('prepare', this.#state.sources)
    await this.#planner.call('learnRun', this.#state.tests)
    const suspects = await this.#planner.call('suspects', Infinity)
    return suspects.filter(({ path }) => this.#scope.has(path)).slice(0, limit)
  }

  get leads(): Lead[] {
    return this.#leads.open(this.#state.tests).filter(({ path }) => this.#scope.has(path))
  }

  #isDoneWith({ id }: ObservedTest): boolean {
    return this.#givenUp.has(id) || this.#unrelated.has(id) || this.#leads.covers(id)
  }

  #target(tests: readonly ObservedTest[]): ObservedTest | undefined {
    const real = this.#editSession.currentTests()
    const broken = real !== null && (real.loadErrors.length > 0 || real.outcome === 'timed_out')
    return pickTarget(
      tests.filter((test) => !test.passed),
      broken,
    )
  }

  /**
   * A fix that leaves tests failing on its own line may only fit the tests. It stands if further fixes mend
   * those too, or if the code gives the bug away. Returns the fixes that stand, in order.
   */
  async #chainFrom(first: ObservedTest): Promise<Found[]> {
    const chain: Found[] = []
    const unsettled = new Set<string>()
    let state = this.#state
    for (let target: ObservedTest | undefined = first; target && chain.length < MOST_UNSETTLED;) {
      const found = await this.#findFix(state, target)
      if (!found) break
      chain.push(found)
      state = found.state
      for (const id of found.fix.unmended) unsettled.add(id)
      target = this.#target(state.tests.filter((test) => unsettled.has(test.id)))
      if (!target) return chain
    }
    const doubtful = chain.findIndex(({ fix }) => credibilityOf(fix) < CREDIBILITY.alone)
    return doubtful < 0 ? chain : chain.slice(0, doubtful)
  }

  async #findFix({ sources, tests }: State, target: ObservedTest): Promise<Found | null> {
    const planner = this.#planner
    this.#survey.tester.use(await planner.call('prepare', sources))
    await planner.call('learnRun', tests)
    const all = await planner.call('candidatesFor', target.id)
    if (all.length > 0 && !all.some(({ path }) => this.#scope.has(path)) && tests === this.#state.tests) {
      this.#unrelated.add(target.id)
      this.failsElsewhere = true
      return null
    }
    const candidates = this.#worthTrying(all, tests, target)
    const isLast = tests.every((test) => test.passed || test === target || this.#isDoneWith(test))
    // A quarter of the time that is left is saved for the other failures.
    const deadline = this.#deadline - (isLast ? 0 : Math.max(0, this.#deadline - Date.now()) / 4)
    const triedBefore = this.tried
    const onTried = () => this.#report(target, ++this.tried - triedBefore, candidates.length)
    const job = {
      ...this.#survey,
      planner,
      tests,
      target,
      candidates,
      deadline,
      patienceMs: this.#patienceMs,
      onTried,
    }
    const result = await search(job)
    // Further along a chain, the workspace lacks the fixes that came before.
    const isFirst = tests === this.#state.tests
    const comparable = isFirst && !this.failsElsewhere
    const choice = await choose(
      result.fixes,
      comparable ? changeIn(this.#editSession, sources, this.#deadline) : null,
    )
    this.outOfTime ||= !choice && !result.exhausted
    if (!choice && isFirst) this.#leads.add(result.fixes, sources, this.#editSession.currentTests()!)
    if (!choice) return null
    const { fix } = choice
    const state = { sources: withEdit(sources, fix.candidate), tests: fix.after }
    const { path } = fix.candidate
    return { fix, state, path, text: state.sources.get(path) ?? '', draft: explain(choice, tests, result) }
  }

  /** Where a test that nothing mends runs, a fix can only be partial, and so must be more believable. */
  #worthTrying(candidates: Candidate[], tests: readonly ObservedTest[], target: ObservedTest): Candidate[] {
    const hopeless = tests.filter((test) => !test.passed && test !== target && this.#givenUp.has(test.id))
    const partial = hopeless.length < MOST_HOPELESS ? CREDIBILITY.withOthers : CREDIBILITY.alone
    const floors = new Map<number, number>()
    return candidates.filter((candidate) => {
      const floor =
        floors.get(candidate.probe) ??
        (hopeless.some((test) => reaches(test, candidate)) ? partial : CREDIBILITY.whole)
      floors.set(candidate.probe, floor)
      return candidate.naturalness >= floor && !this.#dropped.has(keyOf(candidate))
    })
  }

  #report(target: ObservedTest, done: number, total: number): void {
    if (Date.now() - this.#reportedAt < PROGRESS_EVERY_MS) return
    this.#reportedAt = Date.now()
    this.#editSession.progress({
      phase: 'repair',
      label: `Trying ${count(total, 'small edit')} for "${target.name}"`,
      done,
      total,
    })
  }
}
