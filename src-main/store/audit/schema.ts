import { type Kysely, sql } from 'kysely'
import type { Checkpoint, EventRow } from '../../core/audit/chain.ts'
import type { Dialect } from '../schema.ts'
import { inView } from './views.ts'

export interface DayTotals {
  events: number
  runs: number
  inputTokens: number
  outputTokens: number
  decisions: number
  scoreSum: number
  scoreMax: number
}

export interface AuditTables {
  audit_events: EventRow
  audit_checkpoints: Checkpoint
  // The rest are indexes over the events. They are no part of the record.
  audit_words: { rowid: number; words: string }
  /** The span of time in each block of events, which turns a time filter into a range of `seq`. */
  audit_blocks: { block: number; earliest: string; latest: string }
  /** `projectId` is empty for the events of no project. */
  audit_days: DayTotals & { day: string; projectId: string }
}

const tables = [
  `create table audit_events (
    seq integer primary key, at text not null, actor text not null, role text not null, identity text not null,
    door text not null, action text not null, summary text not null, "projectId" text, "changeId" text,
    "runId" text, data text not null, previous text not null, hash text not null)`,
  `create table audit_checkpoints (
    seq integer primary key, "from" integer not null, hash text not null, key text not null,
    signature text not null)`,
  `create table audit_blocks (block integer primary key, earliest text not null, latest text not null)`,
  `create table audit_days (
    day text not null, "projectId" text not null, events bigint not null, runs bigint not null,
    "inputTokens" bigint not null, "outputTokens" bigint not null, decisions bigint not null,
    "scoreSum" bigint not null, "scoreMax" bigint not null, primary key (day, "projectId"))`,
  ...['actor', 'action'].map((column) => `create index audit_by_${column} on audit_events (${column}, seq)`),
  ...['project', 'change', 'run'].map(
    (owner) =>
      `create index audit_by_${owner} on audit_events ("${owner}Id", seq) where "${owner}Id" is not null`,
  ),
  ...Object.entries(inView).map(
    ([view, condition]) => `create index audit_${view} on audit_events (seq) where ${condition}`,
  ),
]

const byDialect: Record<Dialect, string[]> = {
  sqlite: [
    `create virtual table audit_words using fts5 (
      words, content = '', detail = none, columnsize = 0, tokenize = ascii)`,
    ...['update', 'delete'].map(
      (verb) => `create trigger audit_no_${verb} before ${verb} on audit_events
        begin select raise(abort, 'The audit log is append-only.'); end`,
    ),
    // INSERT OR REPLACE deletes without firing the delete trigger.
    `create trigger audit_no_replace before insert on audit_events
      when new.seq <= (select max(seq) from audit_events)
      begin select raise(abort, 'The audit log is append-only.'); end`,
  ],
  postgres: [
    `create table audit_words (rowid integer not null, words text not null)`,
    `create index audit_words_by_seq on audit_words (rowid)`,
    `create index audit_by_word on audit_words using gin (string_to_array(words, ' '))`,
    `create or replace function audit_append_only() returns trigger language plpgsql
      as $$ begin raise exception 'The audit log is append-only.'; end $$`,
    `create trigger audit_append_only before update or delete or truncate on audit_events
      for each statement execute function audit_append_only()`,
  ],
}

export async function createAuditTables(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  for (const statement of [...tables, ...byDialect[dialect]]) await sql.raw(statement).execute(db)
}
