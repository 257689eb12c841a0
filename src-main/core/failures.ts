import type { CheckResult } from './check.ts'
import type { Evidence } from './evidence.ts'

const LINES = 8
const LINE_LENGTH = 200
const TESTS_EXPLAINED = 5

/** A few lines of a message, from its start or from its first error. Output that names no error gives its end. */
export function gist(output: string, from: 'start' | 'error' = 'start'): string {
  // Without blank lines, stack frames, and a package manager's echo of the script.
  const lines = output.split(/\r?\n/).filter((line) => !/^\s*$|^\s+at .*(:\d+|\))( \{)?$|^> \S/.test(line))
  const error = lines.findIndex((line) => /\b(error|failed|failure)\b|Error\b/i.test(line))
  // Many linters name the file on the line before.
  const start =
    from === 'start' || lines.length <= LINES ? 0 : Math.max(0, error < 0 ? lines.length - LINES : error - 1)
  const shown = lines.slice(start, start + LINES).map((line) => line.trimEnd().slice(0, LINE_LENGTH))
  return [...shown, ...(start + LINES < lines.length ? ['…'] : [])].join('\n')
}

/** A test's own message, or that of the error which kept it from running. */
export function failureMessage(checks: readonly CheckResult[], id: string): string | undefined {
  const test = checks.flatMap(({ tests }) => tests).find((other) => other.id === id)
  const stopped = checks
    .flatMap(({ loadErrors }) => loadErrors)
    .find(({ file }) => file === null || file === test?.file || id.startsWith(`${file} `))
  return test?.status === 'passed' ? undefined : test?.message || stopped?.message
}

/** Why a check did not pass, where its failing tests don't say. */
export function checkFailure({
  outcome,
  problem,
  tests,
  loadErrors,
  failedSteps,
  output,
}: CheckResult): string | null {
  if (outcome !== 'failed') return problem
  const [stopped] = loadErrors
  if (stopped)
    return `${stopped.file ?? 'The suite'} fails outside any test:\n${gist(stopped.message, 'error')}`
  if (failedSteps) return `These steps fail: ${failedSteps.join(', ')}`
  if (tests.some(({ status }) => status === 'failed')) return null
  return gist(output, 'error') || 'It printed nothing.'
}

export interface Failure {
  /** A test's id, or a check's command. */
  subject: string
  why: string
}

/** A few lines on each check that did not pass, and on the first tests that regressed. */
export function failuresOf(evidence: Evidence | null): Failure[] {
  if (!evidence) return []
  const { verdict, checks } = evidence
  const tests = verdict.regressed
    .slice(0, TESTS_EXPLAINED)
    .map((id) => ({ subject: id, why: gist(failureMessage(checks, id) ?? '') }))
  const others = checks.map((check) => ({ subject: check.command, why: checkFailure(check) ?? '' }))
  return [...tests, ...others].filter(({ why }) => why !== '')
}
