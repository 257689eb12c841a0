import type { AuditEvent, AuditFilter } from '../core/audit/audit-event.ts'
import { eventOf } from '../core/audit/chain.ts'
import { failuresOf } from '../core/failures.ts'
import { Refusal } from '../core/refusal.ts'
import { digestOf } from '../core/revision.ts'
import { showChange } from '../gate/read.ts'
import { type ChangeRecord, differencesFromLog } from '../reports/audit/change-blocks.ts'
import type { ExportHeader } from '../reports/audit/jsonl.ts'
import type { ReportSource } from '../reports/audit/report.ts'
import { maskRevision, newMasker } from '../secrets/masking.ts'
import { eventPages } from '../store/audit/list.ts'
import { listPeople } from '../store/audit/people.ts'
import type { Snapshot } from '../store/audit/snapshot.ts'
import { usualSigners, verifyLog } from '../store/audit/verify.ts'
import { projectName } from '../store/gate/read-changes.ts'
import { readEvidence, readRevision } from '../store/gate/revisions.ts'
import type { Context } from '../use-case/use-case.ts'

export async function reportSource(
  context: Context,
  header: ExportHeader,
  scope: AuditFilter,
  snapshot: Snapshot,
): Promise<ReportSource> {
  const { store, home, signal } = context
  const { projectId } = scope

  async function* pages(filter: AuditFilter, upTo = snapshot.lastSeq) {
    for await (const rows of eventPages(store, filter, upTo)) {
      signal?.throwIfAborted()
      yield rows.map(eventOf)
    }
  }

  async function all(...filters: AuditFilter[]): Promise<AuditEvent[]> {
    const found = await Promise.all(filters.map((filter) => Array.fromAsync(pages(filter))))
    return found.flat(2).sort((a, b) => a.seq - b.seq)
  }

  async function changeRecord(id: string): Promise<ChangeRecord | null> {
    const change = await showChange.handler({ id }, context).catch((error: unknown) => {
      if (error instanceof Refusal && error.code === 'not_found') return null
      throw error
    })
    if (!change) return null
    const revision = await readRevision(store.db, id, change.revision)
    const { diff, commands } = await maskRevision(await newMasker(home), revision)
    // Up to now, because the change is as it is now.
    const timeline = (await Array.fromAsync(pages({ changeId: id }, await store.headSeq()))).flat()
    // The whole evidence is large, and a report may hold thousands of changes.
    const anyCheckFails = change.evidence?.checks.some(({ outcome }) => outcome !== 'passed')
    const failures = failuresOf(anyCheckFails ? await readEvidence(store.db, id, change.revision) : null)
    return { change: { ...change, commands }, diff, failures, digest: digestOf(revision), timeline }
  }

  const policyEdits = await all({ action: 'policy.edited' })
  return {
    header,
    verification: await verifyLog(store, snapshot, usualSigners(store), signal),
    projectName: projectId ? await projectName(store.db, projectId) : null,
    people: await listPeople(store.db),
    events: pages(scope),
    async readChange(id) {
      const record = await changeRecord(id)
      // It may only have moved on between the reading of its row and of its events.
      return record && differencesFromLog(record).length > 0 ? changeRecord(id) : record
    },
    policyEdits: policyEdits.filter((edit) => !projectId || [null, projectId].includes(edit.projectId)),
    roleHistory: await all(
      { action: 'actor.added' },
      { action: 'actor.edited' },
      { action: 'actor.removed' },
    ),
  }
}
