import type { Change } from '../../core/change.ts'
import { type Row, rowsText } from './case-text.ts'
import { withProgress } from './progress.ts'
import { type Answer, print, type Session } from './session.ts'
import { followUpRows } from './strength-text.ts'
import { indent } from './terminal.ts'
import { decisionRow, verdictText } from './verdict-text.ts'

/** The changes once their mutants are in. Ctrl+C stops those, and keeps what they have found. */
export async function awaitMutants(session: Session, changes: readonly Change[]): Promise<Change[]> {
  const { service, actor, interrupted } = session
  const cancel = () => {
    for (const { id } of changes) void session.call('mutants.cancel', { id }).catch(() => undefined)
  }
  if (interrupted.aborted) cancel()
  interrupted.addEventListener('abort', cancel)
  // Without the session's signal, since an interrupted wait would miss the last results.
  const wait = ({ id }: Change) => service.call('mutants.wait', { id }, { actor, door: 'cli' })
  return withProgress(session, () => Promise.all(changes.map(wait)))
}

function laterRows(first: Change, last: Change): Row[] {
  const verdict = last.evidence?.verdict
  if (!verdict || first.evidence?.verdict.mutants || first.evidence?.verdict.culprit) return []
  const decidedAnew = last.status !== first.status || last.decision.mode !== first.decision.mode
  return [...followUpRows(verdict, 5), ...(decidedAnew ? [decisionRow(last)] : [])]
}

/** Prints the verdict at once, and answers with what follows it. With --json there is one answer, which is whole. */
export async function verdictThenMutants(
  session: Session,
  first: Change,
  fails: (change: Change) => boolean,
): Promise<Answer> {
  if (!session.options.json) print({ json: first, text: await verdictText(session, first) }, session.options)
  const [last = first] = await awaitMutants(session, [first])
  return { json: last, text: rowsText(laterRows(first, last)).map(indent).join('\n'), failed: fails(last) }
}
