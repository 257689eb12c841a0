import { z } from 'zod'
import { auditActions, type AuditFilter, auditViews } from '../core/audit/audit-event.ts'
import { parseSigners } from '../core/audit/chain.ts'
import { key, line } from '../gate/inputs.ts'

const time = (timeOfDay: string) =>
  z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], {
      error: 'Give a day such as 2026-03-01, or a time such as 2026-03-01T09:30:00Z',
    })
    .overwrite((text) => new Date(text.includes('T') ? text : `${text}T${timeOfDay}Z`).toISOString())

export const auditFilter = z.object({
  projectId: key.optional(),
  actor: key.optional(),
  action: z.enum(auditActions).optional(),
  changeId: key.optional(),
  runId: key.optional(),
  from: time('00:00:00').optional().describe('The first day in UTC, or the first moment'),
  to: time('23:59:59.999').optional().describe('The last day in UTC, or the last moment'),
  search: line(500)
    .optional()
    .describe('Words, or their beginnings, which must all be in the event or in its actor’s name'),
  view: z.enum(auditViews).optional(),
})

/** Without the parts that exclude nothing, so that an empty filter means the whole log. */
export const narrowing = (filter: AuditFilter): AuditFilter =>
  Object.fromEntries(
    Object.entries(filter).filter(([name, value]) => value && !(name === 'view' && value === 'full')),
  )

export const signer = z
  .string()
  .refine(
    (text) => parseSigners(text) !== null,
    'A fingerprint is 64 hexadecimal digits. Put commas between several',
  )
  .optional()
  .describe('The fingerprints of the only keys to accept, with commas between')

export const archive = key
  .optional()
  .describe("An archive's name, to read that in place of the store's own log")

export const exportFormats = ['jsonl', 'csv', 'html', 'pdf', 'bundle'] as const

export const exportRequest = z.object({
  format: z.enum(exportFormats),
  filter: auditFilter.strict().default({}),
  archive,
})
