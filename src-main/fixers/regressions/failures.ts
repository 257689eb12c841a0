// What fails today, in a form that can be looked for in a run of any other version.
import { type CheckResult, couldNotRun, type LoadError, type TestResult } from '../../core/check.ts'
import type { CheckOptions } from '../../core/ports.ts'
import { gistOf } from '../../proof/culprit/symptom.ts'
import type { Sighting } from './bisect.ts'

export interface Failure {
  name: string
  /** null when only a run of everything shows it. */
  file: string | null
  message: string
  test?: TestResult
  seenIn(run: CheckResult): Sighting
}

const passed: Sighting = { status: 'passed', way: '' }
export const unknown: Sighting = { status: 'unknown', way: '' }
export const failedWith = (message = ''): Sighting => ({ status: 'failed', way: gistOf(message) })

export const failureOfTest = (test: TestResult): Failure => ({
  name: test.id,
  file: test.file,
  message: test.message ?? '',
  test,
  seenIn({ tests }) {
    const { status, message } = tests.find(({ id }) => id === test.id) ?? {}
    return status === 'passed' ? passed : status === 'failed' ? failedWith(message) : unknown
  },
})

const failureToLoad = ({ file, message }: LoadError, command: string): Failure => ({
  name: file === null || file === '.' ? command : file,
  file,
  message,
  seenIn({ tests, loadErrors, outcome }) {
    const error = loadErrors.find((each) => each.file === file)
    if (error) return failedWith(error.message)
    const ran = tests.some((test) => file === null || test.file === file)
    return ran && outcome !== 'timed_out' ? passed : unknown
  },
})

/** A hang, or a command that names no tests. */
const failureOfCommand = (today: CheckResult): Failure => ({
  name: today.command,
  file: null,
  message: '',
  seenIn(run) {
    if (run.outcome === today.outcome) return failedWith()
    const ended = run.outcome === 'passed' || run.tests.some(({ status }) => status === 'passed')
    return ended && run.outcome !== 'timed_out' && !couldNotRun(run) ? passed : unknown
  },
})

export function failuresIn(tests: CheckResult | null): Failure[] {
  if (!tests || tests.outcome === 'passed' || couldNotRun(tests)) return []
  if (tests.outcome === 'timed_out' || tests.framework === 'exit-code') return [failureOfCommand(tests)]
  const failed = tests.tests.filter(({ status }) => status === 'failed')
  // A crash of the whole suite is most often the doing of a test that is reported as failed.
  const errors = tests.loadErrors.filter(({ file }) => file !== null || failed.length === 0)
  return [...errors.map((error) => failureToLoad(error, tests.command)), ...failed.map(failureOfTest)]
}

/** How much is run around a failing test. Some fail only after their neighbours. */
export const breadths = ['cases', 'files', 'suite'] as const
export type Breadth = (typeof breadths)[number]

export function selectionOf(failures: readonly Failure[], breadth: Breadth): CheckOptions['only'] {
  if (breadth === 'suite' || failures.some(({ file }) => file === null)) return undefined
  const cases = failures.flatMap(({ test }) => test ?? [])
  if (breadth === 'cases' && cases.length === failures.length)
    return { testFiles: [], changedFiles: [], cases }
  return { testFiles: [...new Set(failures.map(({ file }) => file!))], changedFiles: [] }
}
