import { sql } from 'kysely'
import type { AuditFilter } from '../../core/audit/audit-event.ts'
import type { EventRow } from '../../core/audit/chain.ts'
import type { Db } from '../schema.ts'
import type { Store } from '../store.ts'
import { BLOCK_EVENTS } from './indexes.ts'
import { listPeople, peopleCalled } from './people.ts'
import { wordsOf } from './search-terms.ts'
import { inView } from './views.ts'

type Source = Pick<Store, 'db' | 'kind'>

export interface Page {
  /** Bounds on `seq`, both exclusive. */
  after?: number | undefined
  before?: number | undefined
  order: 'asc' | 'desc'
  limit: number
}

const MAX_SEQ = 2 ** 31 - 1
const PAGE_ROWS = 500

/** Most selective first. */
const exactFilters = ['changeId', 'runId', 'action', 'actor', 'projectId'] as const

/** Holds even where a clock was set back, so that `at` does not rise with `seq`. */
async function boundsOf(db: Db, { from, to }: AuditFilter, page: Page) {
  const bounds = { after: page.after ?? 0, before: Math.min(page.before ?? MAX_SEQ, MAX_SEQ) }
  if (!from && !to) return bounds
  const { first, last } = await db
    .selectFrom('audit_blocks')
    .select(({ fn }) => [
      fn.min<number | null>('block').as('first'),
      fn.max<number | null>('block').as('last'),
    ])
    .where('latest', '>=', from ?? '0')
    .where('earliest', '<=', to ?? '99999')
    .executeTakeFirstOrThrow()
  if (first === null || last === null) return { after: 0, before: 0 }
  return {
    after: Math.max(bounds.after, first * BLOCK_EVENTS - 1),
    before: Math.min(bounds.before, (last + 1) * BLOCK_EVENTS),
  }
}

const holdsWords = (kind: Source['kind'], words: string[]) =>
  kind === 'sqlite'
    ? sql<boolean>`audit_words match ${words.map((word) => `"${word}"`).join(' ')}`
    : sql<boolean>`string_to_array(words, ' ') @> ${words}`

export async function findEvents({ db, kind }: Source, filter: AuditFilter, page: Page): Promise<EventRow[]> {
  const { after, before } = await boundsOf(db, filter, page)
  const sought = wordsOf(filter.search ?? '')
  // Only words are searched, so a search such as "***" can't be met.
  if (sought.length === 0 && filter.search?.trim()) return []
  const people = sought.length > 0 ? await listPeople(db) : []
  const names = sought
    .map((word) => ({ word, ids: peopleCalled(people, word, sought) }))
    .filter(({ ids }) => ids.length > 0)
  const words = sought.filter((word) => !names.some((name) => name.word === word))
  const given = exactFilters.filter((column) => filter[column] !== undefined)
  // SQLite joins in the order written, so a search leads unless one change or run narrows things more.
  const searchLeads = words.length > 0 && given[0] !== 'changeId' && given[0] !== 'runId'
  const tables = searchLeads
    ? sql`audit_words cross join audit_events`
    : sql`audit_events cross join audit_words`
  const position = sql.ref(searchLeads ? 'audit_words.rowid' : 'seq')
  // A unary plus keeps SQLite, which has no statistics, from choosing the index of a broader filter.
  const column = (name: string) =>
    kind === 'sqlite' && (searchLeads || name !== given[0]) ? sql`+${sql.ref(name)}` : sql.ref(name)
  const conditions = [
    sql`${position} > ${sql.lit(after)} and ${position} < ${sql.lit(before)}`,
    ...given.map((name) => sql`${column(name)} = ${filter[name]}`),
    ...(filter.from ? [sql`at >= ${filter.from}`] : []),
    ...(filter.to ? [sql`at <= ${filter.to}`] : []),
    ...(filter.view && filter.view !== 'full' ? [sql.raw(inView[filter.view])] : []),
    ...(words.length > 0 ? [sql`audit_words.rowid = seq`, holdsWords(kind, words)] : []),
    // Names are not in the index, since they can change.
    ...names.map(
      ({ word, ids }) =>
        sql`(actor in (${sql.join(ids)}) or seq in (select rowid from audit_words where ${holdsWords(kind, [word])}))`,
    ),
  ]
  const query = sql<EventRow>`select audit_events.* from ${words.length > 0 ? tables : sql`audit_events`}
    where ${sql.join(conditions, sql` and `)} order by ${position} ${sql.raw(page.order)} limit ${page.limit}`
  return (await query.execute(db)).rows
}

/** Oldest first, a page at a time, up to and including the event `upTo`. */
export async function* eventPages(
  source: Source,
  filter: AuditFilter,
  upTo: number,
): AsyncGenerator<EventRow[]> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows = await findEvents(source, filter, { after, before: upTo + 1, order: 'asc', limit: PAGE_ROWS })
    if (rows.length > 0) yield rows
    after = rows[PAGE_ROWS - 1]?.seq
  }
}

/** Hops along the column's index, so it costs one step for each value and not one for each event. */
export async function distinctValues(db: Db, name: 'actor' | 'action' | 'projectId'): Promise<string[]> {
  const column = sql.ref(name)
  const { rows } = await sql<{ value: string }>`
    with recursive seen (value) as (
      select min(${column}) from audit_events where ${column} is not null
      union all
      select (select min(${column}) from audit_events where ${column} > value) from seen where value is not null
    )
    select value from seen where value is not null`.execute(db)
  return rows.map(({ value }) => value)
}
