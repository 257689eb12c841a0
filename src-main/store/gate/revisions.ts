import { type ChangeState, openStatuses } from '../../core/approvals/change-state.ts'
import { bytesOf, textOf } from '../../core/bytes.ts'
import type { Evidence } from '../../core/evidence.ts'
import type { FileEdit, Revision } from '../../core/revision.ts'
import type { Db } from '../schema.ts'
import { putBlob, readBlobs } from './blobs.ts'
import { decodeEvidence } from './stored-evidence.ts'

/** A revision with hashes into `blobs` in place of its bytes and its bare patch. */
export type StoredRevision = Omit<Revision, 'edits'> & {
  edits: (Omit<FileEdit, 'base' | 'next'> & { base: string | null; next: string | null })[]
}

const revisionRow = (db: Db, changeId: string, number: number) =>
  db.selectFrom('revisions').where('change_id', '=', changeId).where('number', '=', number)

/** Stores `revision` as the change's latest. */
export async function insertRevision(
  db: Db,
  change: ChangeState,
  revision: Revision,
  idempotencyKey: string | null,
): Promise<void> {
  const put = async (bytes: Uint8Array | null) => bytes && (await putBlob(db, bytes))
  const barePatch = revision.barePatch === null ? null : await put(bytesOf(revision.barePatch))
  const content: StoredRevision = { ...revision, barePatch, edits: [] }
  for (const edit of revision.edits)
    content.edits.push({ ...edit, base: await put(edit.base), next: await put(edit.next) })
  const { owner, ...latest } = change.revisions.at(-1)!
  await db
    .insertInto('revisions')
    .values({
      ...latest,
      change_id: change.id,
      editor_owner: owner,
      idempotency_key: idempotencyKey,
      content: JSON.stringify(content),
      facts: JSON.stringify(change.facts),
    })
    .execute()
}

export async function readStoredRevision(db: Db, changeId: string, number: number): Promise<StoredRevision> {
  const { content } = await revisionRow(db, changeId, number).select('content').executeTakeFirstOrThrow()
  return JSON.parse(content) as StoredRevision
}

export async function readRevision(db: Db, changeId: string, number: number): Promise<Revision> {
  const { edits, barePatch, ...rest } = await readStoredRevision(db, changeId, number)
  const blob = await readBlobs(db, [barePatch, ...edits.flatMap(({ base, next }) => [base, next])])
  const bytes = (hash: string | null) => (hash === null ? null : blob(hash))
  return {
    ...rest,
    edits: edits.map((edit) => ({ ...edit, base: bytes(edit.base), next: bytes(edit.next) })),
    barePatch: barePatch && textOf(blob(barePatch)),
  }
}

const putEvidence = (db: Db, evidence: Evidence): Promise<string> =>
  putBlob(db, bytesOf(JSON.stringify(evidence)))

/** Sets the latest revision's evidence, and the facts that sum it up. */
export async function saveEvidence(
  db: Db,
  { id, revision, facts }: ChangeState,
  evidence: Evidence,
): Promise<void> {
  await db
    .updateTable('revisions')
    .set({ evidence: await putEvidence(db, evidence), facts: JSON.stringify(facts) })
    .where('change_id', '=', id)
    .where('number', '=', revision)
    .execute()
}

export async function readEvidence(db: Db, changeId: string, number: number): Promise<Evidence | null> {
  const { evidence: hash } = await revisionRow(db, changeId, number)
    .select('evidence')
    .executeTakeFirstOrThrow()
  if (hash === null) return null
  const blob = await readBlobs(db, [hash])
  return decodeEvidence(textOf(blob(hash)))
}

export const findSubmission = (db: Db, editor: string, idempotencyKey: string) =>
  db
    .selectFrom('revisions')
    .select(['change_id as changeId', 'digest'])
    .where('editor', '=', editor)
    .where('idempotency_key', '=', idempotencyKey)
    .executeTakeFirst()

/** The open changes that this editor has sent this title and content for. */
export const findTwins = (db: Db, editor: string, { title, digest }: { title: string; digest: string }) =>
  db
    .selectFrom('revisions')
    .innerJoin('changes', 'id', 'change_id')
    .select(['id', 'project_id as projectId'])
    .where('editor', '=', editor)
    .where('digest', '=', digest)
    .where('title', '=', title)
    .where('status', 'in', openStatuses)
    .execute()
