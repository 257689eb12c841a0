import { z } from 'zod'
import { roles } from '../../../core/actor.ts'
import { engines, statuses } from '../../../core/change.ts'
import { modes } from '../../../core/decisions/decision.ts'
import { evidenceSummarySchema } from '../../../core/evidence-schema.ts'
import { proofs } from '../../../core/evidence.ts'
import { workSources } from '../../../core/revision.ts'

export const text = z.string()
export const texts = z.array(text)
export const time = z.iso.datetime()
export const amount = z.int().min(0)
export const mode = z.enum(modes)
export const status = z.enum(statuses)
export const role = z.enum(roles)
export const project = z.object({ id: text, name: text })
export const pathRule = z.object({ glob: text, effect: z.enum(['deny', 'protect']), reason: text })

const hit = z.object({
  detail: text,
  path: text.optional(),
  line: amount.optional(),
  command: text.optional(),
})
const side = z.object({ mode, score: amount })

export const decision = z.object({
  mode,
  score: amount.describe('The risk, from 0 to 100'),
  approvalsNeeded: amount,
  factors: z.array(z.object({ id: text, label: text, points: z.number(), detail: text })),
  rationale: texts,
  matchedRules: z.array(pathRule.extend({ paths: texts })),
  guardrails: z.array(
    z.object({ id: text, label: text, passed: z.boolean(), summary: text, hits: z.array(hit) }),
  ),
  policyVersion: amount,
  sides: z.object({ local: side, server: side }).optional().describe('With a team: the stricter stands'),
})

const fileSummary = z.object({
  path: text,
  kind: z.enum(['added', 'modified', 'deleted', 'renamed']),
  renamedFrom: text.optional(),
  added: amount,
  removed: amount,
  binary: z.boolean(),
  test: z.enum(['new', 'existing']).nullable(),
})

export const fileDiff = fileSummary.extend({
  before: text.nullable(),
  after: text.nullable(),
  hidden: z.enum(['binary', 'oversized']).nullable().describe('Why there is no text'),
  hunks: z.array(z.object({ oldStart: amount, oldLines: amount, newStart: amount, newLines: amount })),
  masked: z.boolean().describe('Some of its text is replaced by markers'),
})

const git = z.object({ commit: text, branch: text.nullable() }).nullable()
const work = z.object({ source: z.enum(workSources), base: z.object({ commit: text, name: text }) })

export const change = z.object({
  id: text,
  project: project.nullable(),
  runId: text.nullable(),
  title: text,
  reason: text,
  author: z.object({ engine: z.enum(engines), name: text }),
  requester: text,
  dependsOn: texts,
  status,
  stale: text.nullable().describe('Why it no longer fits its folder'),
  revision: amount,
  revisions: z.array(z.object({ number: amount, digest: text, editor: text, at: time })),
  digest: text.describe('Of the latest revision. A vote names it'),
  files: z.array(fileSummary),
  commands: texts,
  git,
  work: work.nullable().describe('Set when it was proved in place'),
  bare: z.boolean().describe('It came as a patch without its project'),
  proof: z.enum(proofs),
  evidence: evidenceSummarySchema.nullable(),
  decision,
  approvals: z.array(z.object({ actor: text, role, digest: text, at: time })),
  comments: z.array(
    z.object({
      actor: text,
      vote: z.enum(['approve', 'reject', 'request_changes', 'skip']),
      revision: amount,
      text,
      at: time,
    }),
  ),
  requirements: z.array(z.object({ label: text, met: z.boolean(), detail: text })),
  refusals: z.record(text, text.nullable()).describe('By action: why the caller may not, or null'),
  applyId: text.nullable(),
  createdAt: time,
  updatedAt: time,
})

export const changeDecision = decision.extend({
  ...change.pick({ id: true, status: true, digest: true, proof: true, approvals: true, comments: true })
    .shape,
  verdict: evidenceSummarySchema.shape.verdict.nullable(),
})

const bytes = text.nullable().describe('In base64. null where the file does not exist')

export const revision = z.object({
  edits: z.array(
    z.object({
      path: text,
      base: bytes,
      next: bytes,
      baseMode: amount,
      mode: amount,
      renamedFrom: text.optional(),
    }),
  ),
  commands: texts,
  git,
  barePatch: text.nullable(),
  work: work.optional(),
  ignored: texts.optional(),
  masked: z
    .array(z.object({ path: text, before: text.nullable(), after: text.nullable() }))
    .optional()
    .describe('The true hashes of the files whose secrets are masked for this caller'),
})

export const changeEvent = z.object({ seq: amount, at: time, actor: text, action: text, summary: text })
export const changeState = change.pick({ id: true, status: true, digest: true })

export const planAnswer = z.discriminatedUnion('status', [
  z.object({
    id: text,
    status: z.literal('done'),
    plan: z.object({
      summary: text,
      steps: texts,
      files: texts,
      commands: texts,
      risk: z.object({ level: z.enum(['low', 'medium', 'high']), reason: text }),
    }),
    decision,
  }),
  z.object({ id: text, status: z.literal('queued'), workers: amount }),
])

export const lease = z.object({
  leaseId: text,
  kind: z.enum(['apply', 'undo']),
  applyId: text,
  actor: text,
  at: time,
  changeIds: texts,
})
