// The audit report is a stream of these, which HTML and PDF each lay out. Every string in them is plain text.
import type { AuditEvent } from '../../core/audit/audit-event.ts'
import { timeOf } from '../wording.ts'

interface Column {
  label: string
  /** Its share of the table's width, in percent. */
  width: number
}

export type Block =
  | { type: 'title' | 'section' | 'heading' | 'label' | 'paragraph'; text: string }
  | { type: 'callout'; tone: 'good' | 'bad'; text: string }
  | { type: 'facts'; rows: [label: string, value: string][] }
  | { type: 'table'; columns: Column[]; rows: string[][] }
  | { type: 'diff'; text: string }

export const table = (widths: Record<string, number>, rows: string[][]): Block => ({
  type: 'table',
  columns: Object.entries(widths).map(([label, width]) => ({ label, width })),
  rows,
})

/** With what the summary leaves out: a reviewer's comment, or the ways in which a policy was loosened. */
function accountOf({ summary, data }: AuditEvent): string {
  const details = [data.comment, data.note, data.loosened]
    .flat()
    .filter((text) => text && typeof text === 'string')
  return [summary, ...(details as string[]).map((text) => `• ${text}`)].join('\n')
}

export function eventTable(events: AuditEvent[]): Block {
  const rows = events.map((event) => {
    const { seq, at, actor, role } = event
    return [String(seq), timeOf(at), actor === role ? actor : `${actor} (${role})`, accountOf(event)]
  })
  return table({ Event: 9, 'Time (UTC)': 20, Actor: 17, What: 54 }, rows)
}

/** Leaves out the facts that have no value. */
export const facts = (values: Record<string, string | null | undefined>): Block => ({
  type: 'facts',
  rows: Object.entries(values).flatMap(([label, value]): [string, string][] =>
    value ? [[label, value]] : [],
  ),
})

export type DiffLineKind = 'file' | 'hunk' | 'added' | 'removed' | 'context'

/** An added line may itself begin with `++ `, so headers are known by their place and not by their look. */
export function* diffLines(diff: string): Generator<{ kind: DiffLineKind; text: string }> {
  let inHeader = true
  for (const [line] of diff.matchAll(/[^\n]+/g)) {
    const text = line.replace(/\r$/, '')
    if (text.startsWith('diff ')) inHeader = true
    if (text.startsWith('@@')) {
      inHeader = false
      yield { kind: 'hunk', text }
    } else if (inHeader) yield { kind: 'file', text }
    else if (text.startsWith('+')) yield { kind: 'added', text }
    else yield { kind: text.startsWith('-') ? 'removed' : 'context', text }
  }
}
