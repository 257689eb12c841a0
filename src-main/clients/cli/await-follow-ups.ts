import type { Change } from '../../core/change.ts'
import { type Row, rowsText } from './case-text.ts'
import { withProgress } from './progress.ts'
import type { Required } from './requirement.ts'
import { type Answer, print, type Session } from './session.ts'
import { followUpRows } from './strength-text.ts'
import { indent } from './terminal.ts'
import { decisionRow, verdictText } from './verdict-text.ts'

/** The changes once their mutants and behaviour are in. Ctrl+C stops those, and keeps what they have found. */
export async function awaitFollowUps(session: Session, changes: readonly Change[]): Promise<Change[]> {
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

export interface Asked {
  require?: Required | undefined
  /** Seconds for comparing behaviour on more inputs. */
  compare?: number | undefined
}

/** A requirement must not turn on the budget, or on how busy the machine is. */
const SECONDS_FOR_A_REQUIREMENT = 900

/** The change with all that follows its verdict, and with as much of its behaviour as is asked for. */
export async function followedUp(
  session: Session,
  first: Change,
  { require, compare }: Asked,
): Promise<Change> {
  const [change = first] = await awaitFollowUps(session, [first])
  const isShort = require === 'unchanged' && (change.evidence?.verdict.behaviour?.unfinished ?? true)
  const passes = change.proof === 'passing' || change.proof === 'proven'
  if (!passes || session.interrupted.aborted || (compare === undefined && !isShort)) return change
  const more = compare === undefined ? { seconds: SECONDS_FOR_A_REQUIREMENT, depth: 1 } : { seconds: compare }
  const asked = await session.call('behaviour.compare', { id: change.id, ...more })
  return (await awaitFollowUps(session, [asked]))[0]!
}

function laterRows(first: Change, last: Change): Row[] {
  const verdict = last.evidence?.verdict
  if (!verdict || !first.evidence) return []
  const printed = rowsText(followUpRows(first.evidence.verdict, 5)).join()
  if (printed === rowsText(followUpRows(verdict, 5)).join() && last.status === first.status) return []
  const decidedAnew = last.status !== first.status || last.decision.mode !== first.decision.mode
  return [...followUpRows(verdict, 5), ...(decidedAnew ? [decisionRow(last)] : [])]
}

/** Prints the verdict at once, and answers with what follows it. With --json there is one answer, which is whole. */
export async function verdictThenFollowUp(
  session: Session,
  first: Change,
  asked: Asked,
  fails: (change: Change) => boolean,
): Promise<Answer> {
  if (!session.options.json) print({ json: first, text: await verdictText(session, first) }, session.options)
  const last = await followedUp(session, first, asked)
  return { json: last, text: rowsText(laterRows(first, last)).map(indent).join('\n'), failed: fails(last) }
}
