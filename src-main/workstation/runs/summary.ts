import type { Run, RunEnd } from '../../core/run.ts'
import { failingTests } from '../../core/test-groups.ts'
import { count } from '../../core/words.ts'
import { stands, withoutWithdrawn } from './standing.ts'

const breakages = (changes: Run['changes']) =>
  changes.flatMap(({ title, proof, evidence }) => {
    const regressed = evidence && failingTests(evidence.verdict).broken.length
    return proof === 'failing'
      ? `"${title}" ${regressed ? `breaks ${count(regressed, 'test')}` : 'is failing'}.`
      : []
  })

function testsSentence({ tests: { before, after, outdated }, changes: all }: Run): string[] {
  const changes = all.filter(stands)
  if (!before) return []
  const failures = ({ failed, loadErrors }: typeof before) =>
    [
      ...(failed > 0 || loadErrors === 0 ? [count(failed, 'failing test')] : []),
      ...(loadErrors > 0 ? [`${count(loadErrors, 'error')} outside any test`] : []),
    ].join(' and ')
  if (outdated) {
    const since = 'The changes have not been tested together since one was added, edited or dropped.'
    return [
      `The suite had ${failures(before)}.`,
      ...(changes.length > 0 ? [since] : []),
      ...breakages(changes),
    ]
  }
  if (changes.length > 0 && after) {
    const [from, to] = [failures(before), failures(after)]
    const left = after.failed + after.loadErrors > 0 ? to : 'no failing test'
    const outcome = from === to ? `still has ${left}` : `goes from ${from} to ${to}`
    const which =
      changes.length < all.length ? `the ${changes.length} left` : changes.length > 1 ? 'them' : 'it'
    return [`With ${which}, the suite ${outcome}.`]
  }
  if (before.failed + before.loadErrors > 0) return [`The suite has ${failures(before)}.`]
  return before.passed > 0 ? [`The suite passes, with ${count(before.passed, 'test')}.`] : []
}

function findingsSentence({ kind, findings, changes, checked, filesScanned }: Run, end: RunEnd): string[] {
  if (kind === 'task' || checked.length === 0) return []
  const open = findings.filter((finding) => !finding.dismissed)
  const files = count(filesScanned, 'file')
  const fixed = open.filter((finding) => finding.fixed).length
  const unconfirmed = open.filter((finding) => finding.unconfirmed).length
  const parts = [
    `${count(open.length, 'finding')} in ${files}`,
    unconfirmed && `${unconfirmed} unconfirmed`,
    fixed && `${fixed} now fixed`,
  ]
  if (open.length > 0) return [`${parts.filter(Boolean).join(', ')}.`]
  const cameToNothing = end === 'done' && changes.length === 0
  // In brackets, since a full stop straight after a command reads as part of it.
  return [`No findings in ${files}${cameToNothing ? ` (checked: ${checked.join('; ')})` : ''}.`]
}

function changesSentence({ changes }: Run): string[] {
  if (changes.length === 0) return ['No change was proposed.']
  const proven = changes.filter((change) => change.proof === 'proven').length
  const dropped = changes.filter((change) => !stands(change)).length
  const since =
    dropped > 0 ? [`${dropped} ${dropped > 1 ? 'were' : 'was'} skipped, rejected or undone since.`] : []
  return [`${count(changes.length, 'change')} proposed, ${proven} proven by the tests.`, ...since]
}

const inOrder = (measured: string[], end: RunEnd, remarks: readonly string[]) =>
  (end === 'done' ? [...measured, ...remarks] : [...remarks, ...measured]).filter(Boolean).join(' ')

/** For a list of runs: only what no later edit or vote can make untrue. */
export function lastingSummary(run: Run, end: RunEnd, remarks: readonly string[]): string {
  const { changes, findings, filesScanned, kind } = withoutWithdrawn(run)
  const found =
    kind === 'review' ? [`Found ${count(findings.length, 'problem')} in ${count(filesScanned, 'file')}.`] : []
  return inOrder(
    [...found, `Proposed ${count(changes.length, 'change')}.`],
    end,
    end === 'done' ? [] : remarks,
  )
}

/** Every figure in it is measured. `remarks` are the authors' own words, or why the run stopped. */
export function summariseRun(run: Run, end: RunEnd, remarks: readonly string[]): string {
  const standing = withoutWithdrawn(run)
  const measured = [
    ...findingsSentence(standing, end),
    ...changesSentence(standing),
    ...testsSentence(standing),
  ]
  return inOrder(measured, end, remarks)
}
