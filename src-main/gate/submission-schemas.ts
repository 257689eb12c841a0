import { z } from 'zod'
import { checkKinds, type CheckResult } from '../core/check.ts'
import { modes } from '../core/decisions/decision.ts'
import { proofs, type Evidence } from '../core/evidence.ts'
import { REGULAR_FILE, type EncodedRevision } from '../core/revision.ts'
import { digest, line } from './inputs.ts'

const path = z.string().min(1).max(4096)
const mode = z.int().min(0).max(0o777).default(REGULAR_FILE)
const base64 = z
  .string()
  .refine((text) => !/[^A-Za-z0-9+/=]/.test(text), 'must be base64')
  .nullable()

export const revisionSchema = z.object({
  edits: z.array(
    z.object({ path, base: base64, next: base64, baseMode: mode, mode, renamedFrom: path.optional() }),
  ),
  commands: z.array(
    z
      .string()
      .max(20_000)
      .regex(/\S/, 'must not be empty')
      .regex(/^[\P{Cc}\n\t]*$/u, 'must hold no control character'),
  ),
  git: z.object({ commit: line(100), branch: line(500).nullable() }).nullable(),
  barePatch: z.string().nullable(),
}) satisfies z.ZodType<EncodedRevision>

const amount = z.int().min(0)
const texts = z.array(z.string())
const counts = z.object({ passed: amount, failed: amount, skipped: amount, loadErrors: amount }).nullable()

const checkResult = z.object({
  kind: z.enum(checkKinds),
  command: z.string(),
  framework: z.enum([
    'node:test',
    'vitest',
    'jest',
    'mocha',
    'tap',
    'pytest',
    'go',
    'cargo',
    'junit',
    'exit-code',
  ]),
  outcome: z.enum([
    'passed',
    'failed',
    'timed_out',
    'cancelled',
    'missing_dependencies',
    'environment_not_ready',
  ]),
  problem: z.string().nullable(),
  exitCode: z.int().nullable(),
  durationMs: z.number(),
  sandbox: z.enum(['bubblewrap', 'seatbelt', 'none']),
  partial: z.boolean(),
  tests: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      file: z.string().nullable(),
      status: z.enum(['passed', 'failed', 'skipped']),
      message: z.string().optional(),
    }),
  ),
  loadErrors: z.array(z.object({ file: z.string().nullable(), message: z.string() })),
  output: z.string(),
}) satisfies z.ZodType<CheckResult>

export const evidenceSchema = z.object({
  digest,
  treeHash: line(200),
  scope: z.enum(['full', 'provisional', 'batch']),
  verdict: z.object({
    proof: z.enum(proofs),
    reasons: texts,
    fixed: texts,
    regressed: texts,
    vanished: texts,
    stillFailing: texts,
    flaky: texts,
    coarse: z.boolean(),
    before: counts,
    after: counts,
  }),
  checks: z.array(checkResult).max(50),
}) satisfies z.ZodType<Evidence>

export const localDecision = z
  .object({ mode: z.enum(modes), score: z.int().min(0).max(100), approvalsNeeded: z.int().min(0).max(2) })
  .nullish()
  .describe("The workstation's own decision. The stricter of it and the server's stands")
