import { createHash } from 'node:crypto'
import { contentJson, sealLine, sealText } from '../../../resources/verifier/format.mjs'
import type { AuditFilter } from '../../core/audit/audit-event.ts'
import {
  type Checkpoint,
  contentHashOf,
  type EventRow,
  type Head,
  type SigningKey,
} from '../../core/audit/chain.ts'
import { canonicalJson } from '../../core/bytes.ts'

export interface ExportHeader {
  exportedAt: string
  exportedBy: string
  filter: AuditFilter
  /** Events that the log must hold, so that a verifier can say how much was cut from it. */
  heads: Head[]
}

export interface ExportPage {
  entries: (EventRow | Checkpoint)[]
  /** The events that the filter keeps; null for all of them. */
  included: Set<number> | null
}

function lineOf(entry: EventRow | Checkpoint, included: ExportPage['included']): string {
  if ('signature' in entry) return canonicalJson({ checkpoint: entry })
  const { seq, previous, hash } = entry
  if (included && !included.has(seq)) return JSON.stringify({ seq, omitted: contentHashOf(entry), hash })
  return `${contentJson(entry).slice(0, -1)},${JSON.stringify({ previous, hash }).slice(1)}`
}

export async function* jsonlExport(
  header: ExportHeader,
  pages: AsyncIterable<ExportPage>,
  key: SigningKey,
): AsyncGenerator<string> {
  const hash = createHash('sha256')
  const hashed = (lines: string[]) => {
    const text = lines.map((line) => `${line}\n`).join('')
    hash.update(text)
    return text
  }
  yield hashed([JSON.stringify({ export: { format: 'countersign-audit/1', ...header } })])
  for await (const { entries, included } of pages)
    yield hashed(entries.map((entry) => lineOf(entry, included)))
  const digest = hash.digest('hex')
  yield `${sealLine(digest, key.sign(sealText('export', digest)))}\n`
}
