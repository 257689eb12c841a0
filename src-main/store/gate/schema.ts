import { sql, type Kysely } from 'kysely'
import type { Role } from '../../core/actor.ts'
import type { Comment, Status } from '../../core/change.ts'
import type { Mode } from '../../core/decisions/decision.ts'
import type { Dialect } from '../schema.ts'

/** JSON text, which reads the same from SQLite and PostgreSQL. */
type JsonText = string
type Flag = 0 | 1

export interface GateTables {
  actors: {
    id: string
    name: string
    role: Role
    demo: Flag
    owner: string | null
    passphrase_hash: string | null
    created_at: string
    removed_at: string | null
  }
  tokens: {
    id: string
    hash: string
    actor: string
    label: string
    created_by: string
    created_at: string
    revoked_at: string | null
  }
  policies: {
    /** One count for the default and every override, so that a number names one document. */
    version: number
    project_id: string | null
    /** null where a project's override was cleared. */
    policy: JsonText | null
    actor: string
    at: string
    note: string
  }
  incident: { id: 1; enabled: Flag; reason: string; actor: string; at: string }
  changes: {
    id: string
    /** The order in which they were proposed. */
    position: number
    project_id: string | null
    project_name: string | null
    run_id: string | null
    title: string
    reason: string
    author: JsonText
    requester: string
    status: Status
    stale: string | null
    revision: number
    mode: Mode
    score: number
    decision: JsonText
    approvals: JsonText
    apply_id: string | null
    lease_id: string | null
    created_at: string
    updated_at: string
  }
  dependencies: { change_id: string; depends_on: string }
  revisions: {
    change_id: string
    number: number
    digest: string
    editor: string
    editor_owner: string | null
    at: string
    idempotency_key: string | null
    /** The revision, with hashes into `blobs` in place of its bytes. */
    content: JsonText
    facts: JsonText
    /** The hash of the whole evidence in `blobs`. */
    evidence: string | null
  }
  votes: {
    change_id: string
    position: number
    revision: number
    actor: string
    role: Role
    demo: Flag
    vote: Comment['vote']
    text: string
    at: string
  }
  leases: {
    id: string
    kind: 'apply' | 'undo'
    apply_id: string
    state: 'live' | 'done' | 'failed' | 'released'
    actor: string
    changes: JsonText
    at: string
  }
  blobs: { hash: string; bytes: Uint8Array }
}

const definitions = (bytesType: string) => [
  `create table actors (
    id text primary key, name text not null, role text not null, demo integer not null, owner text,
    passphrase_hash text, created_at text not null, removed_at text)`,
  `create table tokens (
    id text primary key, hash text not null unique, actor text not null, label text not null,
    created_by text not null, created_at text not null, revoked_at text)`,
  `create table policies (
    version integer primary key, project_id text, policy text, actor text not null, at text not null,
    note text not null)`,
  `create table incident (
    id integer primary key, enabled integer not null, reason text not null, actor text not null,
    at text not null)`,
  `create table changes (
    id text primary key, position integer not null unique, project_id text, project_name text, run_id text,
    title text not null, reason text not null, author text not null, requester text not null,
    status text not null, stale text, revision integer not null, mode text not null, score integer not null,
    decision text not null, approvals text not null, apply_id text, lease_id text,
    created_at text not null, updated_at text not null)`,
  `create index changes_by_project on changes (project_id, position)`,
  `create index changes_by_status on changes (status, position)`,
  `create index changes_by_run on changes (run_id)`,
  `create index changes_by_apply on changes (apply_id)`,
  `create table dependencies (
    change_id text not null references changes (id), depends_on text not null references changes (id),
    primary key (change_id, depends_on))`,
  `create index dependencies_by_target on dependencies (depends_on)`,
  `create table revisions (
    change_id text not null references changes (id), number integer not null, digest text not null,
    editor text not null, editor_owner text, at text not null, idempotency_key text, evidence text,
    facts text not null, content text not null,
    primary key (change_id, number), unique (editor, idempotency_key))`,
  `create table votes (
    change_id text not null references changes (id), position integer not null, revision integer not null,
    actor text not null, role text not null, demo integer not null, vote text not null, text text not null,
    at text not null, primary key (change_id, position))`,
  `create table leases (
    id text primary key, kind text not null, apply_id text not null, state text not null,
    actor text not null, changes text not null, at text not null)`,
  `create index leases_by_state on leases (state)`,
  `create table blobs (hash text primary key, bytes ${bytesType} not null)`,
]

export async function createGateTables(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  for (const definition of definitions(dialect === 'sqlite' ? 'blob' : 'bytea')) {
    await sql.raw(definition).execute(db)
  }
}
