import { z } from 'zod'
import { engines } from '../core/change.ts'
import { evidenceSchema } from '../core/evidence-schema.ts'
import { Refusal } from '../core/refusal.ts'
import { checkRevision } from '../core/revision-rules.ts'
import { decodeRevision, digestOf } from '../core/revision.ts'
import type { Context } from '../use-case/use-case.ts'
import { gatherFacts } from './gather-facts.ts'
import { changeId, digest, key, line, modelRisk, prose } from './inputs.ts'
import { maskEvidence, maskerFor } from './masking.ts'
import { pickedUpFrom } from './picked-up.ts'
import { localDecision, revisionSchema } from './submission-schemas.ts'

export const submissionSchema = z.object({
  changeId: changeId.optional().describe('Makes this a new revision of that change'),
  expectedDigest: digest.optional(),
  project: z.object({ id: key, name: line(500) }).nullable(),
  runId: key.nullish(),
  title: line(2000).min(1),
  reason: prose(100_000),
  author: z.object({ engine: z.enum(engines), name: line(500) }),
  dependsOn: z.array(changeId).max(1000).optional(),
  revision: revisionSchema,
  evidence: evidenceSchema.nullable().describe('null: the checks were skipped'),
  modelRisk: modelRisk.nullish(),
  idempotencyKey: key.optional().describe('A retry with the same key makes no second change'),
  deduplicate: z
    .boolean()
    .optional()
    .describe('Answer with the open change that the caller has already sent this for'),
  localDecision,
})

export type Submission = Awaited<ReturnType<typeof readSubmission>>

/** Checks, inspects and masks what was sent. */
export async function readSubmission(input: z.output<typeof submissionSchema>, context: Context) {
  const { actor } = context
  const revision = decodeRevision(input.revision)
  checkRevision(revision)
  const digest = digestOf(revision)
  if (input.evidence && input.evidence.digest !== digest) {
    throw new Refusal(
      'invalid',
      `The evidence is for other content than this revision, whose digest is ${digest}. Run the checks on it.`,
    )
  }
  const masker = await maskerFor(context, revision.edits)
  const { mask } = masker
  const fromAgent = actor.role === 'agent'
  return {
    ...input,
    revision,
    digest,
    pickedUpFrom: input.changeId ? await pickedUpFrom(input.changeId, revision, context) : null,
    content: await gatherFacts(revision, mask),
    title: await mask(input.title),
    reason: await mask(input.reason),
    // An agent's token can't pass its work off as the built-in agent's, or slip it into someone's run.
    author: fromAgent
      ? { engine: 'outside' as const, name: actor.name }
      : { ...input.author, name: await mask(input.author.name) },
    runId: fromAgent ? null : (input.runId ?? null),
    evidence: input.evidence && (await maskEvidence(input.evidence, masker, actor)),
    modelRisk: input.modelRisk ? { ...input.modelRisk, reason: await mask(input.modelRisk.reason) } : null,
  }
}
