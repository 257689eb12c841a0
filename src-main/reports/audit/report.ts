import type { AuditEvent, AuditFilter } from '../../core/audit/audit-event.ts'
import type { Verification } from '../../core/audit/chain.ts'
import { nameAndId, type Person } from '../../core/audit/people.ts'
import { count } from '../../core/words.ts'
import { timeOf } from '../wording.ts'
import { type Block, eventTable, facts } from './blocks.ts'
import { changeBlocks, type ChangeRecord } from './change-blocks.ts'
import { Exceptions } from './exceptions.ts'
import type { ExportHeader } from './jsonl.ts'

const ROWS_AT_ONCE = 500

export interface ReportSource {
  header: ExportHeader
  verification: Verification
  /** The name of the project that the filter names. */
  projectName: string | null
  people: Person[]
  /** The events that the filter keeps, oldest first. */
  events: AsyncIterable<AuditEvent[]>
  /** null if the store does not hold it. */
  readChange: (id: string) => Promise<ChangeRecord | null>
  policyEdits: AuditEvent[]
  roleHistory: AuditEvent[]
}

const filterLabels: Record<keyof AuditFilter, string> = {
  projectId: 'Project',
  actor: 'Actor',
  action: 'Action',
  changeId: 'Change',
  runId: 'Run',
  from: 'From',
  to: 'To',
  search: 'Search',
  view: 'View',
}

function scopeOf({ header: { filter }, projectName }: ReportSource): string {
  const shown = { ...filter, ...(projectName && { projectId: `${projectName} (${filter.projectId})` }) }
  const parts = Object.entries(shown).map(
    ([key, value]) => `${filterLabels[key as keyof AuditFilter]}: ${value}`,
  )
  return parts.length === 0
    ? 'The whole log'
    : ['Only the events that match this filter:', ...parts].join('\n')
}

const named = ({ people }: ReportSource, events: AuditEvent[]): AuditEvent[] =>
  events.map((event) => ({ ...event, actor: nameAndId(people, event) }))

async function survey(source: ReportSource) {
  const seen = {
    exceptions: new Exceptions(),
    changeIds: new Set<string>(),
    events: 0,
    demo: 0,
    first: '',
    last: '',
  }
  for await (const events of source.events)
    for (const event of named(source, events)) {
      seen.exceptions.see(event)
      // A refused attempt may name a change that never existed.
      if (event.changeId && /^(change|apply|undo)\./.test(event.action)) seen.changeIds.add(event.changeId)
      if (event.identity === 'demo') seen.demo++
      seen.events++
      seen.first ||= event.at
      seen.last = event.at
    }
  return seen
}

function* history(title: string, events: AuditEvent[], whenEmpty: string): Generator<Block> {
  yield { type: 'section', text: title }
  if (events.length === 0) yield { type: 'paragraph', text: whenEmpty }
  for (let start = 0; start < events.length; start += ROWS_AT_ONCE)
    yield eventTable(events.slice(start, start + ROWS_AT_ONCE))
}

export async function* auditReport(source: ReportSource): AsyncGenerator<Block> {
  const { header, verification } = source
  const { exceptions, changeIds, events, demo, first, last } = await survey(source)
  yield { type: 'title', text: 'Countersign audit report' }
  yield verification.intact
    ? {
        type: 'callout',
        tone: 'good',
        text: `${verification.summary} Every hash and signature was checked for this report.`,
      }
    : {
        type: 'callout',
        tone: 'bad',
        text: `The log does not verify, so do not rely on this report. ${verification.summary}`,
      }
  yield facts({
    Scope: scopeOf(source),
    Covers: `${count(events, 'event')} and ${count(changeIds.size, 'change')}${first && `, from ${timeOf(first)} to ${timeOf(last)} UTC`}`,
    Identity:
      demo > 0 ? `Demo identity, which does not show who acted, is on ${count(demo, 'event')}.` : null,
    Exported: `${timeOf(header.exportedAt)} UTC by ${header.exportedBy}`,
    'Signer’s fingerprint': verification.signers.join('\n'),
    [`Hash of event ${verification.events}`]: verification.head,
  })

  yield { type: 'section', text: 'Exceptions' }
  if (Object.keys(header.filter).length > 0)
    yield {
      type: 'paragraph',
      text: 'These are counted among the events in scope only. The rest of the log may hold others.',
    }
  yield* exceptions.blocks()

  yield { type: 'section', text: 'Changes' }
  yield {
    type: 'paragraph',
    text:
      changeIds.size === 0
        ? 'No change is in scope.'
        : 'Oldest first, each at its latest revision and with its whole timeline.',
  }
  for (const id of changeIds) {
    const record = await source.readChange(id)
    if (record) yield* changeBlocks({ ...record, timeline: named(source, record.timeline) })
    else
      yield {
        type: 'callout',
        tone: 'bad',
        text: `The log names the change ${id}, which is missing from the store.`,
      }
  }

  yield* history(
    'Policy versions',
    named(source, source.policyEdits),
    'The built-in policy has been in force throughout.',
  )
  yield* history('Role history', named(source, source.roleHistory), 'No actor was added, edited or removed.')
  yield { type: 'section', text: 'How to check this report' }
  yield {
    type: 'paragraph',
    text:
      'A report on its own is not signed. Ask for the bundle, which holds this report, the events and a signed manifest. ' +
      'Get the signer’s fingerprint from the log’s owner by another route, and in the unpacked bundle run: node verifier/verify.mjs --signer FINGERPRINT',
  }
}
