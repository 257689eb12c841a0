import type { Run, RunEnd } from '../../core/run.ts'
import { count } from '../../core/words.ts'
import { withoutWithdrawn } from './withdrawn.ts'

function testsSentence({ tests: { before, after }, changes }: Run): string[] {
  if (!before) return []
  const failures = ({ failed, loadErrors }: typeof before) =>
    [
      ...(failed > 0 || loadErrors === 0 ? [count(failed, 'failing test')] : []),
      ...(loadErrors > 0 ? [`${count(loadErrors, 'error')} outside any test`] : []),
    ].join(' and ')
  if (changes.length > 0 && after) {
    const [from, to] = [failures(before), failures(after)]
    const outcome = from === to ? `still has ${to}` : `goes from ${from} to ${to}`
    return [`With ${changes.length > 1 ? 'them' : 'it'}, the suite ${outcome}.`]
  }
  if (before.failed + before.loadErrors > 0) return [`The suite has ${failures(before)}.`]
  return before.passed > 0 ? [`The suite passes, with ${count(before.passed, 'test')}.`] : []
}

function findingsSentence({ kind, findings, changes, checked, filesScanned }: Run, end: RunEnd): string[] {
  if (kind === 'task' || checked.length === 0) return []
  const open = findings.filter((finding) => !finding.dismissed)
  const files = count(filesScanned, 'file')
  if (open.length > 0) return [`${count(open.length, 'finding')} in ${files}.`]
  const cameToNothing = end === 'done' && changes.length === 0
  // In brackets, since a full stop straight after a command reads as part of it.
  return [`No findings in ${files}${cameToNothing ? ` (checked: ${checked.join('; ')})` : ''}.`]
}

function changesSentence({ changes }: Run): string[] {
  if (changes.length === 0) return ['No change was proposed.']
  const proven = changes.filter((change) => change.proof === 'proven').length
  return [`${count(changes.length, 'change')} proposed, ${proven} proven by the tests.`]
}

/** Every figure in it is measured. `remarks` are the authors' own words, or why the run stopped. */
export function summariseRun(run: Run, end: RunEnd, remarks: readonly string[]): string {
  const standing = withoutWithdrawn(run)
  const measured = [
    ...findingsSentence(standing, end),
    ...changesSentence(standing),
    ...testsSentence(standing),
  ]
  return (end === 'done' ? [...measured, ...remarks] : [...remarks, ...measured]).filter(Boolean).join(' ')
}
