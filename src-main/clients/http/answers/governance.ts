import { z } from 'zod'
import { auditActions } from '../../../core/audit/audit-event.ts'
import { amount, decision, mode, pathRule, role, status, text, texts, time } from './change.ts'

const identity = z.enum(['demo', 'real'])

export const policy = z.object({
  autoApproveBelow: z.number(),
  approvalFrom: z.number(),
  dualApprovalFrom: z.number(),
  maxFiles: amount,
  maxChangedLines: amount,
  requesterMayApprove: z.boolean(),
  requireProof: z.boolean(),
  requireCoverage: z.boolean(),
  requireMutantsCaught: z.boolean(),
  pathRules: z.array(pathRule),
})

export const policyVersion = z.object({
  version: amount.describe('0 is the built-in policy'),
  projectId: text.nullable().describe('null for the default of every project'),
  policy,
  yaml: text,
  actor: text.nullable(),
  at: time.nullable(),
  note: text,
  cleared: z.boolean().optional().describe("This version dropped the project's override"),
})

const outcome = decision.pick({ mode: true, score: true, approvalsNeeded: true, rationale: true })

export const simulation = z.object({
  policy,
  loosened: texts,
  examined: amount,
  changes: z.array(z.object({ id: text, title: text, status, before: outcome, after: outcome })),
})

export const incident = z.object({
  enabled: z.boolean(),
  reason: text,
  actor: text.nullable(),
  at: time.nullable(),
})

export const actor = z.object({
  id: text,
  name: text,
  role,
  demo: z.boolean(),
  owner: text.nullable().describe('The person whom an agent belongs to'),
})

export const me = z.object({
  actor,
  refusals: z.record(text, text.nullable()).describe('By permission: why the caller lacks it, or null'),
  identity,
  team: z.boolean(),
})

export const token = z.object({
  id: text,
  for: text,
  label: text,
  createdBy: text,
  createdAt: time,
  revokedAt: time.nullable(),
})

export const auditEvent = z.object({
  seq: amount,
  at: time,
  actor: text,
  role,
  identity,
  door: text,
  action: z.enum(auditActions),
  summary: text,
  projectId: text.nullable(),
  changeId: text.nullable(),
  runId: text.nullable(),
  data: z.record(text, z.unknown()),
  previous: text,
  hash: text,
})

export const facets = z.object({
  actors: texts,
  people: z.array(actor.pick({ id: true, name: true, demo: true })),
  actions: texts,
  projects: z.array(z.object({ id: text, name: text.nullable() })),
  generation: amount.describe('How many resets came before this log'),
})

export const chainStatus = z.object({
  events: amount,
  fingerprint: text,
  state: z.enum(['signed', 'damaged']),
  lastVerification: z.object({ at: time, intact: z.boolean(), summary: text }).nullable(),
})

export const verification = z.object({
  intact: z.boolean(),
  problem: z.object({ kind: text, seq: z.int().nullable(), message: text }).nullable(),
  events: amount,
  omitted: amount,
  head: text,
  signers: texts,
  pinned: z.boolean(),
  filter: z.record(text, z.unknown()).nullable(),
  summary: text,
})

export const overview = z.object({
  changes: z.object({ total: amount, byMode: z.record(mode, amount), byStatus: z.record(status, amount) }),
  days: z.array(
    z.object({
      day: z.iso.date(),
      events: amount,
      runs: amount,
      inputTokens: amount,
      outputTokens: amount,
      decisions: amount,
      risk: z.object({ mean: amount, max: amount }).nullable(),
    }),
  ),
})

export const runtime = z.object({
  datastore: z.object({ kind: z.enum(['sqlite', 'postgres']), location: text }),
  queue: z.enum(['in-process', 'bullmq']),
  server: text.nullable(),
  identity,
  sandbox: z.object({ kind: text, problem: text.nullable(), missing: z.boolean() }),
  model: z.object({ name: text, host: text }).nullable(),
})
