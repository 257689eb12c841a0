import type { z } from 'zod'
import { EVENTS } from '../../resources/verifier/bundle.mjs'
import type { AuditEvent, AuditFilter } from '../core/audit/audit-event.ts'
import { policyHistory } from '../gate/policy.ts'
import { bundleExport, jsonFile } from '../reports/audit/bundle.ts'
import { csvExport } from '../reports/audit/csv.ts'
import { htmlReport } from '../reports/audit/html.ts'
import { type ExportHeader, type ExportPage, jsonlExport } from '../reports/audit/jsonl.ts'
import { pdfReport } from '../reports/audit/pdf.ts'
import { auditReport } from '../reports/audit/report.ts'
import { maskText } from '../secrets/masking.ts'
import { eventPages, findEvents } from '../store/audit/list.ts'
import { chainPages, refuseIfReset, type Snapshot, takeSnapshot } from '../store/audit/snapshot.ts'
import { listActors } from '../store/gate/actors.ts'
import type { Store } from '../store/store.ts'
import type { Context } from '../use-case/use-case.ts'
import { logOf } from './archives.ts'
import { type exportFormats, type exportRequest, narrowing } from './inputs.ts'
import { reportSource } from './report-source.ts'

interface Job {
  context: Context
  header: ExportHeader
  /** As it was given, where the header's has its search masked. */
  filter: AuditFilter
  snapshot: Snapshot
}

type Chunks = AsyncIterable<string | Uint8Array>

async function* filteredChain(
  store: Store,
  snapshot: Snapshot,
  filter: AuditFilter,
): AsyncGenerator<ExportPage> {
  for await (const entries of chainPages(store.db, snapshot)) {
    const page = {
      after: (entries[0]?.seq ?? 0) - 1,
      before: (entries.at(-1)?.seq ?? 0) + 1,
      order: 'asc',
      limit: entries.length,
    } as const
    const kept = Object.keys(filter).length === 0 ? null : await findEvents(store, filter, page)
    yield { entries, included: kept && new Set(kept.map(({ seq }) => seq)) }
  }
}

const jsonl = ({ context: { store }, header, filter, snapshot }: Job) =>
  jsonlExport(header, filteredChain(store, snapshot, filter), store.key)

async function* report({ context, header, filter, snapshot }: Job) {
  yield* auditReport(await reportSource(context, header, filter, snapshot))
}

const entryOf = ({ seq, at, actor, action, projectId, data }: AuditEvent) => ({
  event: seq,
  at,
  by: actor,
  action,
  projectId,
  ...data,
})

async function* bundle(job: Job) {
  const { context, header, filter, snapshot } = job
  const source = await reportSource(context, header, filter, snapshot)
  const builtIn = (await policyHistory.handler({}, context)).find(({ version }) => version === 0)?.policy
  const files = {
    'report.html': htmlReport(auditReport(source)),
    [EVENTS]: jsonl(job),
    'policies.json': jsonFile({ builtIn, versions: source.policyEdits.map(entryOf) }),
    'roles.json': jsonFile({
      actors: await listActors(context.store.db),
      history: source.roleHistory.map(entryOf),
    }),
  }
  yield* bundleExport(header, files, context.store.key)
}

const writers: Record<(typeof exportFormats)[number], (job: Job) => Chunks> = {
  jsonl,
  csv: ({ context, filter, snapshot }) => csvExport(eventPages(context.store, filter, snapshot.lastSeq)),
  html: (job) => htmlReport(report(job)),
  pdf: (job) => pdfReport(report(job)),
  bundle,
}

/** Logs the export before its first byte, so that none leaves unlogged and a whole export holds its own event. */
export async function* exportStream(
  request: z.output<typeof exportRequest>,
  given: Context,
): AsyncGenerator<string | Uint8Array> {
  await using context = await logOf(given, request.archive)
  const { store, actor } = context
  const filter = narrowing(request.filter)
  // Someone may be searching for a secret that leaked.
  const stated = narrowing({ ...filter, search: await maskText(context.home, filter.search) })
  await given.record({
    action: 'export.made',
    summary: `Exported ${Object.keys(filter).length === 0 ? 'the whole' : 'part of the'} ${request.archive ? `archive ${request.archive}` : 'audit log'} as ${request.format}`,
    projectId: filter.projectId ?? null,
    data: { format: request.format, filter: { ...stated }, archive: request.archive },
  })
  const snapshot = await takeSnapshot(store)
  const header = {
    exportedAt: new Date().toISOString(),
    exportedBy: actor.id,
    filter: stated,
    heads: snapshot.heads,
  }
  yield* writers[request.format]({ context, header, filter, snapshot })
  await refuseIfReset(store.db, snapshot)
}
