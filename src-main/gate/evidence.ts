import { z } from 'zod'
import type { Actor } from '../core/actor.ts'
import { requireAllowed, requireDigest } from '../core/approvals/change-actions.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import type { Change } from '../core/change.ts'
import { credibleVerdict } from '../core/decisions/facts.ts'
import { evidenceSchema } from '../core/evidence-schema.ts'
import type { Evidence, EvidenceSummary } from '../core/evidence.ts'
import { MB } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import type { EncodedRevision } from '../core/revision.ts'
import { saveEvidence } from '../store/gate/revisions.ts'
import type { Transaction } from '../store/store.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { findChange, present } from './find-change.ts'
import { changeId } from './inputs.ts'
import { decideLocally } from './local-policy.ts'
import { maskEvidence, maskerFor } from './masking.ts'
import { reconsider } from './reconsider.ts'
import { evidenceData, now, recordOn } from './record.ts'
import { readSituation } from './situation.ts'
import { localDecision } from './submission-schemas.ts'

export function summariseEvidence(
  evidence: Evidence,
  { inspection }: Pick<ChangeState['facts'], 'inspection'>,
  reporter: Actor,
): EvidenceSummary {
  return {
    ...evidence,
    verdict: credibleVerdict(evidence.verdict, inspection),
    checks: evidence.checks.map(
      ({ tests: _tests, loadErrors: _loadErrors, output: _output, ...check }) => check,
    ),
    reportedBy: reporter.id,
    reportedByAgent: reporter.role === 'agent',
    at: now(),
  }
}

/** Stores and logs the evidence that the change's facts sum up. */
export async function keepEvidence(
  tx: Transaction,
  change: ChangeState,
  { checks }: Evidence,
): Promise<void> {
  const summary = change.facts.evidence!
  const { digest, treeHash, scope, verdict } = summary
  await saveEvidence(tx.db, change, { digest, treeHash, scope, verdict, checks })
  await recordOn(
    tx,
    change,
    'change.evidence',
    `Evidence for "${change.title}": ${verdict.proof}`,
    evidenceData(summary),
  )
}

export const attachEvidence = gateUseCase({
  summary: "Attach the results of checks to a change's latest revision, which is then decided again.",
  attempt: 'attach evidence',
  needs: 'propose',
  withheld: true,
  bodyBytes: 24 * MB,
  input: z.object({ id: changeId, evidence: evidenceSchema, localDecision }),
  connected: {
    async prepare({ id, evidence }, context, server) {
      const change = await server.call<Change>('change.show', { id })
      const revision = await server.call<EncodedRevision>('change.revision', { id })
      return { id, evidence, localDecision: await decideLocally({ ...change, revision, evidence }, context) }
    },
  },
  async handler(input, context) {
    const { actor } = context
    const evidence = await maskEvidence(input.evidence, await maskerFor(context), actor)
    return context.write(async (tx) => {
      const situation = await readSituation(tx.db, context.team)
      const found = await findChange(tx.db, input.id, actor)
      requireAllowed('revise', found, actor, situation.around(found))
      requireDigest(found, evidence.digest)
      if (actor.role === 'agent' && found.facts.evidence?.reportedByAgent === false) {
        throw new Refusal(
          'forbidden',
          "An agent may not replace a workstation's evidence. Send a new revision.",
        )
      }
      const summary = summariseEvidence(evidence, found.facts, actor)
      const local = input.localDecision ?? found.facts.local
      const change = { ...found, facts: { ...found.facts, evidence: summary, local } }
      await keepEvidence(tx, change, evidence)
      return present(await reconsider(tx, change, situation, 'evidence'), actor, situation)
    })
  },
})
