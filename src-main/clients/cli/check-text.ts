import type { CheckKind, CheckResult } from '../../core/check.ts'
import type { Verdict } from '../../core/evidence.ts'
import { firstOf, type Row } from './case-text.ts'
import { indent, paint, plain } from './terminal.ts'

const MESSAGE_LINES = 4
const OUTPUT_LINES = 12
const LINE_LENGTH = 200

const labels: Record<CheckKind, string> = {
  test: 'Test run',
  lint: 'Lint',
  typecheck: 'Types',
  build: 'Build',
}

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim() !== '')
const dimmed = (lines: string[]) => lines.map((line) => paint('dim', line.slice(0, LINE_LENGTH))).join('\n')

/** The start of a failure's message, without its stack. */
const gist = (message: string) =>
  dimmed(
    linesOf(message)
      .filter((line) => !/^\s+at /.test(line))
      .slice(0, MESSAGE_LINES),
  )

export const failureOf = (check: CheckResult | undefined, test: string): string =>
  gist(check?.tests.find(({ id }) => id === test)?.message ?? '')

/** Why each check that did not pass failed, where the names of failing tests do not say it. */
export function checkRows(checks: CheckResult[], { faults }: Verdict): Row[] {
  return checks
    .filter(({ outcome }) => outcome !== 'passed')
    .map(({ kind, command, outcome, problem, tests, loadErrors, failedSteps = [], output }): Row => {
      const blamed = faults.some((fault) => 'check' in fault && fault.check === kind)
      const broken = firstOf(
        loadErrors,
        3,
        ({ file, message }) => `${plain(file ?? 'The suite')} does not load\n${indent(gist(message))}`,
      )
      broken.push(...firstOf(failedSteps, 3, (step) => plain(`"${step}" fails`)))
      const explained =
        outcome === 'failed' && (broken.length > 0 || tests.some(({ status }) => status === 'failed'))
      if (explained) return [labels[kind], 'red', broken]
      const summary = plain(
        `"${command}" ${outcome === 'failed' ? 'fails' : `gave no result. ${problem ?? ''}`}`,
      )
      const shown = blamed || kind === 'test' ? [indent(dimmed(linesOf(output).slice(-OUTPUT_LINES)))] : []
      return [labels[kind], blamed ? 'red' : 'yellow', [summary, ...shown.filter(Boolean)]]
    })
}

/** Everything that the checks printed, and each failure's whole message. */
export function logsText(checks: CheckResult[]): string {
  const logs = checks.map(({ command, outcome, durationMs, problem, tests, loadErrors, output }) => {
    const failures = [
      ...loadErrors.map(({ file, message }) => ({ id: file ?? 'The suite', message })),
      ...tests.filter(({ status }) => status === 'failed'),
    ]
    return [
      `${paint('bold', `$ ${command}`)}  ${outcome.replaceAll('_', ' ')}, ${(durationMs / 1000).toFixed(1)} s`,
      plain(problem ?? ''),
      plain(output.trimEnd()),
      ...failures.map(({ id, message }) => `${paint('red', `✗ ${id}`)}\n${indent(plain(message ?? ''))}`),
    ]
      .filter(Boolean)
      .join('\n')
  })
  return logs.join('\n\n') || 'No check ran.'
}
