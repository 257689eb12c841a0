import type { Run, RunEnd } from '../../../core/run.ts'
import { count } from '../../../core/words.ts'

function testsSentence({ tests: { before, after }, changes }: Run): string[] {
  if (!before) return []
  const failures = ({ failed, loadErrors }: typeof before) =>
    count(failed, 'failing test') +
    (loadErrors > 0 ? ` and ${count(loadErrors, 'error')} outside any test` : '')
  if (changes.length > 0 && after)
    return [`With them, the suite goes from ${failures(before)} to ${failures(after)}.`]
  if (before.failed + before.loadErrors > 0) return [`The suite has ${failures(before)}.`]
  return before.passed > 0 ? [`The suite passes, with ${count(before.passed, 'test')}.`] : []
}

function findingsSentence({ kind, findings, checked, filesScanned }: Run): string[] {
  if (kind === 'task' || checked.length === 0) return []
  const open = findings.filter((finding) => !finding.dismissed)
  const files = count(filesScanned, 'file')
  return [
    open.length > 0
      ? `${count(open.length, 'finding')} in ${files}.`
      : `No findings in ${files}, checked by: ${checked.join('; ')}.`,
  ]
}

function changesSentence({ changes }: Run): string[] {
  if (changes.length === 0) return ['No change was proposed.']
  const proven = changes.filter((change) => change.proof === 'proven').length
  return [`${count(changes.length, 'change')} proposed, ${proven} proven by the tests.`]
}

/** Every figure in it is measured. `remarks` are the authors' own words, or why the run stopped. */
export function summarise(run: Run, end: RunEnd, remarks: readonly string[]): string {
  const measured = [...findingsSentence(run), ...changesSentence(run), ...testsSentence(run)]
  return (end === 'done' ? [...measured, ...remarks] : [...remarks, ...measured]).filter(Boolean).join(' ')
}
