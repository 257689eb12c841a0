import { requireDigest } from '../core/approvals/change-actions.ts'
import { isOpen } from '../core/approvals/change-state.ts'
import { nameOf } from '../core/approvals/requirements.ts'
import { behaviourSchema } from '../core/behaviour-schema.ts'
import { behaviourSentence } from '../core/behaviour.ts'
import type { Change } from '../core/change.ts'
import { culpritSchema, evidenceSchema, mutantsSchema, shortcutSchema } from '../core/evidence-schema.ts'
import type { Evidence, Shortcut, Verdict } from '../core/evidence.ts'
import { Refusal } from '../core/refusal.ts'
import type { EncodedRevision } from '../core/revision.ts'
import { culpritSentence, mutantsSentence } from '../core/strength.ts'
import { maskEveryText } from '../secrets/masking.ts'
import { readEvidence, saveEvidence } from '../store/gate/revisions.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { findChange, present } from './find-change.ts'
import { changeId } from './inputs.ts'
import { decideLocally } from './local-policy.ts'
import { maskerFor } from './masking.ts'
import { reconsider } from './reconsider.ts'
import { evidenceData, recordOn } from './record.ts'
import { readSituation } from './situation.ts'
import { localDecision } from './submission-schemas.ts'

const input = evidenceSchema.pick({ digest: true, treeHash: true }).extend({
  id: changeId,
  mutants: mutantsSchema.nullable().default(null),
  culprit: culpritSchema.nullable().default(null),
  behaviour: behaviourSchema.nullable().default(null),
  shortcuts: shortcutSchema.array().default([]).describe('Those that its behaviour gave away'),
  localDecision,
})

type Results = Pick<Verdict, 'mutants' | 'culprit' | 'behaviour' | 'shortcuts'>

/** A result that was not sent stays as it was. */
function withResults<T extends Pick<Evidence, 'verdict'>>(evidence: T, sent: Results): T {
  const { verdict } = evidence
  const isNew = ({ kind, path }: Shortcut) =>
    !verdict.shortcuts.some((known) => known.kind === kind && known.path === path)
  const results: Results = {
    shortcuts: [...verdict.shortcuts, ...sent.shortcuts.filter(isNew)],
    mutants: sent.mutants ?? verdict.mutants,
    culprit: sent.culprit ?? verdict.culprit,
    behaviour: sent.behaviour ?? verdict.behaviour,
  }
  return { ...evidence, verdict: { ...verdict, ...results } }
}

export const attachFollowUp = gateUseCase({
  summary:
    "Add the mutants' results and its behaviour, or the hunks that make it fail, to the evidence that a change has. Its approvals stay.",
  attempt: 'attach the results of mutants',
  needs: 'propose',
  withheld: true,
  input,
  connected: {
    async prepare(sent, context, server) {
      const { id } = sent
      const change = await server.call<Change>('change.show', { id })
      const revision = await server.call<EncodedRevision>('change.revision', { id })
      const stored = await server.call<Evidence | null>('change.evidence', { id })
      const evidence = stored && withResults(stored, sent)
      return { ...sent, localDecision: await decideLocally({ ...change, revision, evidence }, context) }
    },
  },
  async handler(sent, context) {
    const { actor } = context
    const { mutants, culprit, behaviour, shortcuts } = sent
    const given = { mutants, culprit, behaviour, shortcuts }
    const results = actor.role === 'agent' ? await maskEveryText(given, await maskerFor(context)) : given
    return context.write(async (tx) => {
      const situation = await readSituation(tx.db, context.team)
      const found = await findChange(tx.db, sent.id, actor)
      requireDigest(found, sent.digest)
      const earlier = found.facts.evidence
      if (earlier?.treeHash !== sent.treeHash)
        throw new Refusal(
          'conflict',
          `Change ${nameOf(found)} has no evidence from the files that these ran on.`,
        )
      if (earlier.reportedBy !== actor.id)
        throw new Refusal(
          'forbidden',
          `Only ${earlier.reportedBy}, who reported its evidence, may add to it.`,
        )
      const summary = withResults(earlier, results)
      // An apply that has begun, or is over, keeps the decision that it was made on.
      const isUndecided = isOpen(found) && found.leaseId === null
      const local = (isUndecided && sent.localDecision) || found.facts.local
      const change = { ...found, facts: { ...found.facts, evidence: summary, local } }
      const whole = (await readEvidence(tx.db, found.id, found.revision))!
      await saveEvidence(tx.db, change, withResults(whole, results))
      const added = { ...summary.verdict, ...results }
      const sentences = [culpritSentence(added), mutantsSentence(added), behaviourSentence(added)]
      const sentence = sentences.filter(Boolean).join(' ') || 'No line has a mutant.'
      await recordOn(
        tx,
        change,
        'change.evidence',
        `More evidence for "${change.title}": ${sentence}`,
        evidenceData(summary),
      )
      return present(
        isUndecided ? await reconsider(tx, change, situation, 'mutants') : change,
        actor,
        situation,
      )
    })
  },
})
