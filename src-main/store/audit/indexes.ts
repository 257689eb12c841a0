// What keeps search, time filters and the Overview cheap however long the log is.
import { sql } from 'kysely'
import type { AuditEvent } from '../../core/audit/audit-event.ts'
import type { EventRow } from '../../core/audit/chain.ts'
import type { Db, Schema } from '../schema.ts'
import type { DayTotals } from './schema.ts'
import { searchTermsOf } from './search-terms.ts'

export const BLOCK_EVENTS = 1000

type Indexed = { row: EventRow; data: AuditEvent['data'] }

const amount = (value: unknown) =>
  typeof value === 'number' && value > 0 ? Math.round(Math.min(value, 1e9)) : 0

function totalsOf(events: Indexed[]): DayTotals {
  const having = (action: EventRow['action']) => events.filter(({ row }) => row.action === action)
  const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0)
  const scores = having('change.decided').map(({ data }) => amount(data.score))
  return {
    events: events.length,
    runs: having('run.started').length,
    inputTokens: sum(having('model.called').map(({ data }) => amount(data.inputTokens))),
    outputTokens: sum(having('model.called').map(({ data }) => amount(data.outputTokens))),
    decisions: scores.length,
    scoreSum: sum(scores),
    scoreMax: Math.max(0, ...scores),
  }
}

/** In an upsert: the new value where it is beyond the stored one, else the stored one. */
function furthest<Value>(table: keyof Schema, column: string, beyond: '<' | '>') {
  const [stored, added] = [sql.ref(`${table}.${column}`), sql.ref(`excluded.${column}`)]
  return sql<Value>`case when ${added} ${sql.raw(beyond)} ${stored} then ${added} else ${stored} end`
}

const plus = (column: keyof DayTotals) =>
  sql<number>`${sql.ref(`audit_days.${column}`)} + ${sql.ref(`excluded.${column}`)}`

/** `rows` were all written `at` one time. */
export async function indexEvents(db: Db, rows: EventRow[], at: string): Promise<void> {
  const events = rows.map((row): Indexed => ({ row, data: JSON.parse(row.data) as Indexed['data'] }))
  await db
    .insertInto('audit_words')
    .values(events.map(({ row, data }) => ({ rowid: row.seq, words: searchTermsOf(row, data) })))
    .execute()

  const blocks = new Set(rows.map(({ seq }) => Math.floor(seq / BLOCK_EVENTS)))
  await db
    .insertInto('audit_blocks')
    .values([...blocks].map((block) => ({ block, earliest: at, latest: at })))
    .onConflict((conflict) =>
      conflict.column('block').doUpdateSet({
        earliest: furthest<string>('audit_blocks', 'earliest', '<'),
        latest: furthest<string>('audit_blocks', 'latest', '>'),
      }),
    )
    .execute()

  const byProject = Map.groupBy(events, ({ row }) => row.projectId ?? '')
  await db
    .insertInto('audit_days')
    .values([...byProject].map(([projectId, own]) => ({ day: at.slice(0, 10), projectId, ...totalsOf(own) })))
    .onConflict((conflict) =>
      conflict.columns(['day', 'projectId']).doUpdateSet({
        events: plus('events'),
        runs: plus('runs'),
        inputTokens: plus('inputTokens'),
        outputTokens: plus('outputTokens'),
        decisions: plus('decisions'),
        scoreSum: plus('scoreSum'),
        scoreMax: furthest<number>('audit_days', 'scoreMax', '>'),
      }),
    )
    .execute()
}

/** Days are in UTC. One without events has no row. */
export function totalsByDay(
  db: Db,
  since: string,
  projectId?: string,
): Promise<(DayTotals & { day: string })[]> {
  const summed = ['events', 'runs', 'inputTokens', 'outputTokens', 'decisions', 'scoreSum'] as const
  return db
    .selectFrom('audit_days')
    .select(({ fn }) => [
      'day',
      fn.max('scoreMax').as('scoreMax'),
      ...summed.map((column) => fn.sum<number>(column).as(column)),
    ])
    .where('day', '>=', since)
    .$if(projectId !== undefined, (query) => query.where('projectId', '=', projectId ?? ''))
    .groupBy('day')
    .execute()
}
