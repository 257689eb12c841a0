import type { AuditEvent } from '../../core/audit/audit-event.ts'
import { count } from '../../core/words.ts'
import { type Block, eventTable, table } from './blocks.ts'

const ROWS_FOR_A_KIND = 200

interface Kind {
  label: string
  meaning: string
  is: (event: AuditEvent) => boolean
}

const isApply = ({ action }: AuditEvent) => action === 'apply.done'

/** The acts for which it matters most who the actor really was. */
const CONSEQUENTIAL =
  /^(change\.(approved|rejected)|apply\.done|undo\.done|policy\.|incident\.|actor\.(added|edited|removed)|token\.|store\.)/

const kinds: Kind[] = [
  {
    label: 'Self-approvals',
    meaning: 'The approver also requested or edited the change.',
    is: ({ action, data }) => action === 'change.approved' && data.selfApproval === true,
  },
  {
    label: 'Untested applies',
    meaning: 'No test ran on what was applied.',
    is: (event) => isApply(event) && event.data.untested === true,
  },
  {
    label: 'Applies with failing checks',
    meaning: 'It was applied although a check had regressed.',
    is: (event) => isApply(event) && event.data.proof === 'failing',
  },
  {
    label: 'Unsandboxed applies',
    meaning: 'A check behind the proof ran outside a sandbox.',
    is: (event) => isApply(event) && event.data.unsandboxed === true,
  },
  {
    label: 'Loosened policy',
    meaning: 'The new version asks for less than the one before it.',
    is: ({ action, data }) =>
      action === 'policy.edited' && Array.isArray(data.loosened) && data.loosened.length > 0,
  },
  {
    label: 'Incidents',
    meaning: 'Incident mode was switched on, which stops runs, approvals and applies.',
    is: ({ action }) => action === 'incident.on',
  },
  {
    label: 'Resets',
    meaning: 'Earlier history was moved to an archive, and is not in this report.',
    is: ({ action }) => action === 'store.reset',
  },
  {
    label: 'Lost history',
    meaning: 'An Admin went on with a store that had lost its latest events.',
    is: ({ action }) => action === 'store.loss_accepted',
  },
  // Last, because on demo identity this list is long and would bury the others.
  {
    label: 'Acts under demo identity',
    meaning:
      'Approvals, applies and administration by a demo actor, whom anyone at the computer can switch to.',
    is: ({ identity, action }) => identity === 'demo' && CONSEQUENTIAL.test(action),
  },
]

export const exceptionsOf = (event: AuditEvent): string[] =>
  kinds.filter(({ is }) => is(event)).map(({ label }) => label)

const withChangeId = (event: AuditEvent) =>
  event.changeId ? { ...event, summary: `${event.summary} (change ${event.changeId})` } : event

/** Counts every exception among the events that it is shown, and keeps the first few of each kind. */
export class Exceptions {
  readonly #found = kinds.map((kind) => ({ ...kind, total: 0, rows: [] as AuditEvent[] }))

  see(event: AuditEvent): void {
    for (const found of this.#found)
      if (found.is(event) && ++found.total <= ROWS_FOR_A_KIND) found.rows.push(event)
  }

  *blocks(): Generator<Block> {
    yield table(
      { Exception: 30, Found: 10, Meaning: 60 },
      this.#found.map(({ label, total, meaning }) => [label, total === 0 ? 'none' : String(total), meaning]),
    )
    for (const { label, total, rows } of this.#found.filter((found) => found.total > 0)) {
      yield { type: 'heading', text: `${label} (${total})` }
      yield eventTable(rows.map(withChangeId))
      if (total > rows.length)
        yield {
          type: 'paragraph',
          text: `${count(total - rows.length, 'more is', 'more are')} not listed. Export a shorter period to see them.`,
        }
    }
  }
}
