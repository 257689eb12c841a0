import { z } from 'zod'
import { modes } from '../core/decisions/decision.ts'
import { REGULAR_FILE, type EncodedRevision, workSources } from '../core/revision.ts'
import { line } from './inputs.ts'

const path = z.string().min(1).max(4096)
const mode = z.int().min(0).max(0o777).default(REGULAR_FILE)
export const base64 = z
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
  work: z
    .object({
      source: z.enum(workSources),
      base: z.object({ commit: line(100), name: line(500) }),
      commit: line(100).optional(),
    })
    .optional(),
  ignored: z.array(path).optional().describe('Files that git ignores, whose other lines are not shown'),
}) satisfies z.ZodType<EncodedRevision>

export const localDecision = z
  .object({ mode: z.enum(modes), score: z.int().min(0).max(100), approvalsNeeded: z.int().min(0).max(2) })
  .nullish()
  .describe("The workstation's own decision. The stricter of it and the server's stands")
