// How a change fails, in a form that can be looked for in a run of some of its hunks. A part of a change often
// fails in another way, as when it calls what the rest would have added, and that is not the failure in question.
import { type CheckKind, type CheckResult, testCheckOf, type TestResult } from '../../core/check.ts'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import { lostTests } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { alignedTo } from '../cases/identity.ts'
import { compareErrors } from '../errors/compare-errors.ts'
import type { Proved } from '../proved.ts'
import { byId, failed, withIds } from '../stages/stage.ts'

export interface Symptom {
  check: CheckKind
  /** The tests or test files that show it. Empty when the whole check must run. */
  shownBy: { file: string | null }[]
  /** The tests among those, where they may run alone. */
  cases?: TestResult[]
  timeLimitMs?: number
  isIn(run: CheckResult, step: readonly FileEdit[]): boolean
}

/** Without what moves with the other hunks, or from run to run: lines, times, addresses and temporary names. */
const steady = (line: string) =>
  line
    .replace(/\btmp\w+|[\w.-]*\d[\w-]*/g, '#')
    .replace(/\s+/g, ' ')
    .trim()

export function gistOf(message = ''): string {
  const lines = message.split('\n').filter((line) => line.trim() !== '')
  return steady(lines.find((line) => /^(E +)?[\w.]*(Error|Exception)\b/.test(line)) ?? lines[0] ?? '')
}

function failingTests({ before, verdict }: Proved, results: CheckResult): Symptom | null {
  const old = byId(testCheckOf(before.checks)?.tests ?? [])
  const regressed = withIds(results, verdict.regressed).filter(failed)
  const broken = regressed.filter(({ id }) => old.has(id))
  const tests = broken.length > 0 ? broken : regressed
  if (tests.length === 0) return null
  return {
    check: 'test',
    shownBy: tests,
    cases: tests,
    isIn(run) {
      const now = byId(alignedTo(results, run).tests)
      return tests.every(
        ({ id, message }) =>
          now.get(id)?.status === 'failed' && gistOf(now.get(id)!.message) === gistOf(message),
      )
    },
  }
}

function brokenFiles({ verdict }: Proved, results: CheckResult): Symptom | null {
  const errors = results.loadErrors.filter(({ file }) =>
    verdict.faults.some((fault) => fault.kind === 'file-broken' && fault.file === file),
  )
  if (errors.length === 0) return null
  const isIn = ({ loadErrors }: CheckResult) =>
    errors.every(({ file, message }) =>
      loadErrors.some((now) => now.file === file && gistOf(now.message) === gistOf(message)),
    )
  return { check: 'test', shownBy: errors, isIn }
}

function goneTests({ before, verdict }: Proved): Symptom | null {
  const lost = new Set(lostTests(verdict))
  const old = testCheckOf(before.checks)
  if (!old || lost.size === 0) return null
  const isIn = ({ tests, loadErrors }: CheckResult) =>
    loadErrors.length <= old.loadErrors.length &&
    !tests.some(({ id, status }) => lost.has(id) && status !== 'skipped')
  return { check: 'test', shownBy: withIds(old, lost), isIn }
}

function hang({ before, after }: Proved): Symptom | null {
  const hung = after.checks.find(({ outcome }) => outcome === 'timed_out')
  const earlier = before.checks.find(({ kind }) => kind === hung?.kind)
  if (!earlier || earlier.outcome === 'timed_out') return null
  const isIn = ({ outcome }: CheckResult) => outcome === 'timed_out'
  return { check: earlier.kind, shownBy: [], timeLimitMs: 2 * earlier.durationMs + 2000, isIn }
}

function newErrors({ before, after, verdict }: Proved, check: CheckResult): Symptom | null {
  const earlier = before.checks.find(({ kind }) => kind === check.kind)
  if (!earlier || !verdict.faults.some((fault) => 'check' in fault && fault.check === check.kind)) return null
  const gainedBy = (run: CheckResult, step: readonly FileEdit[]) =>
    new Set(compareErrors(earlier, run, step).gained.map(({ file, message }) => `${file} ${steady(message)}`))
  const errors = gainedBy(check, stepBetween(before.edits, after.edits))
  const isIn: Symptom['isIn'] = (run, step) =>
    run.outcome === check.outcome &&
    new Set(check.failedSteps).isSubsetOf(new Set(run.failedSteps)) &&
    errors.isSubsetOf(gainedBy(run, step))
  return { check: check.kind, shownBy: [], isIn }
}

/** One for each check that fails, the tests first. Empty when no run would show it again. */
export function symptomsOf(proved: Proved): Symptom[] {
  const results = testCheckOf(proved.after.checks)
  const inTests = results && (failingTests(proved, results) ?? brokenFiles(proved, results))
  const first = hang(proved) ?? inTests ?? goneTests(proved)
  const others = proved.after.checks
    .filter(({ kind }) => kind !== first?.check)
    .map((check) => newErrors(proved, check))
  return [first, ...others].filter((symptom) => symptom !== null)
}
