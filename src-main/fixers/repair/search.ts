// The search for one fix: every candidate against one failing test, and the survivors against the rest.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Planner } from './planner.ts'
import type { Candidate } from './ranking/candidates.ts'
import type { Control } from './ranking/controls.ts'
import { CREDIBILITY, type Fix, isBelievable, isBetter, meritOf, MOST_GAINED } from './ranking/merit.ts'
import { isEverydaySlip, isHinted, isSupported } from './ranking/support.ts'
import type { Survey } from './survey.ts'
import { type ObservedTest, reaches } from './testers/tester.ts'

/** More lanes cost a workspace and a process each, which a short search does not repay. */
const MORE_LANES_AFTER_MS = 700
const MOST_PARTIAL_FIXES = 12
/** Tests that this many weak edits satisfy can't single out another. */
const MOST_WEAK_FIXES = 12

export interface SearchJob extends Survey {
  planner: Planner
  target: ObservedTest
  candidates: readonly Candidate[]
  deadline: number
  /** How long to go on looking for a better fix once one mends every test that runs it. */
  patienceMs: number
  onTried(): void
}

export interface SearchResult {
  /** The believable ones among the edits that mend the target. */
  fixes: Fix[]
  /** Every edit that passed all the tests that run it. */
  passing: Candidate[]
  exhausted: boolean
}

/** Runs the whole suite on the probed edit, to see what it mends and how. */
async function examine(job: SearchJob, lane: number, candidate: Candidate): Promise<Fix | null> {
  const { tester, planner, tests, unreliable } = job
  const probed = await planner.call('probedWith', candidate)
  const observed = probed === null ? null : await tester.observe(lane, { path: candidate.path, probed })
  const after = observed?.filter((test) => !unreliable.has(test.id))
  const behaviour = after && (await planner.call('behaviourWith', candidate, after))
  if (!after || !behaviour) return null
  const known = new Set(tests.map((test) => test.id))
  const failing = new Set(after.filter((test) => !test.passed).map((test) => test.id))
  if (tests.some((test) => test.passed && failing.has(test.id))) return null
  const ranIt = tests.filter((test) => !test.passed && reaches(test, candidate))
  const unmended = [...failing].filter((id) => !known.has(id) || ranIt.some((test) => test.id === id))
  const mended = ranIt.filter((test) => !failing.has(test.id))
  return mended.length > 0 ? { candidate, behaviour, mended, unmended, after, blunt: null } : null
}

async function firstBlunt(
  job: SearchJob,
  lane: number,
  fix: Fix,
  controls: Control[],
): Promise<Control | null> {
  const passed = job.tests.filter((test) => test.passed && reaches(test, fix.candidate))
  for (const control of controls) {
    const passes = (tests: ObservedTest[]) => job.tester.passes(lane, control, tests)
    if ((await passes(fix.mended)) && (await passes(passed))) return control
  }
  return null
}

/** The candidate that takes out the least, of those that take out the condition which `control` fixes. */
function removalOf({ candidates }: SearchJob, control: Control): Candidate | undefined {
  const size = ({ removes }: Candidate) => removes!.end - removes!.start
  return candidates
    .filter(({ path, removes }) => path === control.path && removes)
    .filter(({ removes }) => removes!.start <= control.start && control.end <= removes!.end)
    .toSorted((a, b) => size(a) - size(b))[0]
}

export async function search(job: SearchJob): Promise<SearchResult> {
  const { tester, tests, target, candidates } = job
  let best: Fix | null = null
  const fixes: Fix[] = []
  const passing: Candidate[] = []
  const attempted = new Set<Candidate>()
  let { deadline } = job
  let next = 0
  let partialFixes = 0
  const couldWin = (candidate: Candidate, whole: boolean) =>
    !best || candidate.score + MOST_GAINED[whole ? 'whole' : 'partial'] > meritOf(best)

  async function attempt(lane: number, candidate: Candidate): Promise<void> {
    if (attempted.has(candidate)) return
    attempted.add(candidate)
    job.onTried()
    if (!(await tester.passes(lane, candidate, [target]))) return
    const others = tests.filter((test) => test !== target && reaches(test, candidate))
    const { passed = [], failed = [] } = Object.groupBy(others, (test) => (test.passed ? 'passed' : 'failed'))
    const whole = await tester.passes(lane, candidate, failed)
    const mayStand = candidate.naturalness >= CREDIBILITY.withOthers && partialFixes < MOST_PARTIAL_FIXES
    if (!whole && !(mayStand && couldWin(candidate, false))) return
    if (!(await tester.passes(lane, candidate, passed))) return
    if (whole) passing.push(candidate)
    else partialFixes++
    const fix = await examine(job, lane, candidate)
    if (!fix || !isBelievable(fix)) return
    if (candidate.kind !== 'removal') {
      const { controls, foregone } = await job.planner.call('controlsOf', candidate)
      fix.blunt = await firstBlunt(job, lane, fix, controls)
      const removal =
        fix.blunt?.kind.startsWith('always') && !isHinted(candidate) && removalOf(job, fix.blunt)
      // It may be a roundabout way to take the condition out, which is then the simpler edit.
      if (removal) await attempt(lane, removal)
      const isRoundabout = !isEverydaySlip(candidate) && fixes.some((other) => other.candidate === removal)
      if (foregone || isRoundabout) return
    }
    fixes.push(fix)
    if (!isSupported(fix, [])) {
      if (!best && fixes.length >= MOST_WEAK_FIXES) next = candidates.length
      return
    }
    if (!best || isBetter(fix, best)) best = fix
    if (fix.unmended.length === 0) deadline = Math.min(deadline, Date.now() + job.patienceMs)
  }

  const finished = new AbortController()
  async function work(lane: number) {
    if (lane > 0) await sleep(MORE_LANES_AFTER_MS, null, { signal: finished.signal }).catch(() => {})
    try {
      while (!finished.signal.aborted && Date.now() < deadline) {
        const candidate = candidates[next]
        if (!candidate || !couldWin(candidate, true)) break
        next++
        await attempt(lane, candidate)
      }
    } finally {
      finished.abort()
    }
  }

  const lanes = await Promise.allSettled(Array.from({ length: tester.lanes }, (_, lane) => work(lane)))
  for (const lane of lanes) if (lane.status === 'rejected') throw lane.reason
  return { fixes, passing, exhausted: next >= candidates.length }
}
