import { z } from 'zod'
import { decideApply, requireApprovedFiles } from '../core/approvals/apply-rules.ts'
import { requireAllowed, requireDigest } from '../core/approvals/change-actions.ts'
import { isRequester, type ChangeState } from '../core/approvals/change-state.ts'
import { nameOf } from '../core/approvals/requirements.ts'
import type { LeasedChange } from '../core/audit/gate-events.ts'
import type { Change } from '../core/change.ts'
import { pathsOf, proofOf } from '../core/decisions/facts.ts'
import { uniteFacts } from '../core/decisions/unite-facts.ts'
import { evidenceSchema } from '../core/evidence-schema.ts'
import type { EvidenceSummary } from '../core/evidence.ts'
import { MB } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileHashes } from '../core/revision.ts'
import { findLease, insertLease, type Lease } from '../store/gate/leases.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import { readStoredRevision } from '../store/gate/revisions.ts'
import { updateChange } from '../store/gate/write-changes.ts'
import type { Db, Transaction } from '../store/store.ts'
import { gateUseCase, type Context } from '../use-case/use-case.ts'
import { summariseEvidence } from './evidence.ts'
import { findChange } from './find-change.ts'
import { changesAtDigests, key } from './inputs.ts'
import { refuseLocallyDenied } from './local-policy.ts'
import { reassess } from './reconsider.ts'
import { decisionData, evidenceData, now, recordOn } from './record.ts'
import { readSituation, type Situation } from './situation.ts'

const files = z.array(z.object({ path: z.string(), before: key.nullable(), after: key.nullable() }))
const applyInput = z.object({
  leaseId: key,
  kind: z.literal('apply'),
  changes: changesAtDigests,
  policyVersion: z.int().min(0).optional().describe('The one that the workstation checked the apply under'),
  evidence: evidenceSchema.nullable(),
  branch: z.string().max(1000).nullish().describe('The git branch that the folder is on'),
  files,
})
const undoInput = z.object({ leaseId: key, kind: z.literal('undo'), applyId: key, files })

/** The changes as they stand under the policy and roles now in force. */
export async function changesToApply(
  db: Db,
  wanted: z.output<typeof changesAtDigests>,
  { actor }: Context,
  situation: Situation,
) {
  const changes: ChangeState[] = []
  for (const { id, digest } of wanted) {
    const change = await findChange(db, id, actor)
    requireDigest(change, digest)
    changes.push(change.applyId === null ? reassess(change, situation) : change)
  }
  const first = changes[0]!
  const inForce = situation.policyOf(first.project?.id)
  const { incident } = situation.around(first)
  return {
    changes,
    decideWith: (fresh: EvidenceSummary | null) => decideApply(changes, fresh, actor, inForce, incident),
  }
}

function filesOf(change: ChangeState, written: FileHashes[]): FileHashes[] {
  const paths = new Set(pathsOf(change.facts))
  return written.filter(({ path }) => paths.has(path))
}

function leased(change: ChangeState, fresh: EvidenceSummary | null, written: FileHashes[]): LeasedChange {
  const { id, title, revision, digest, facts } = change
  const checks = [...(facts.evidence?.checks ?? []), ...(fresh?.checks ?? [])]
  return {
    id,
    title,
    revision,
    digest,
    proof: proofOf(facts),
    mode: change.decision.mode,
    approvals: change.approvals.map(({ actor, role }) => ({
      actor,
      role,
      selfApproval: isRequester(change, actor),
    })),
    untested: proofOf({ evidence: fresh ?? facts.evidence }) === 'untested',
    unsandboxed: checks.some(({ sandbox }) => sandbox === 'none'),
    files: filesOf(change, written),
  }
}

export const leaseData = (lease: Lease, change: LeasedChange) => ({
  ...change,
  leaseId: lease.id,
  applyId: lease.applyId,
  together: lease.changes.map(({ id }) => id),
})

async function grant(
  tx: Transaction,
  changes: ChangeState[],
  { actor }: Context,
  terms: Pick<Lease, 'id' | 'kind' | 'applyId' | 'changes'>,
): Promise<Lease> {
  const lease: Lease = { ...terms, state: 'live', actor: actor.id, at: now() }
  await insertLease(tx.db, lease)
  for (const change of changes) await updateChange(tx.db, { ...change, leaseId: lease.id })
  return lease
}

async function leaseApply(
  tx: Transaction,
  input: z.output<typeof applyInput>,
  context: Context,
  situation: Situation,
): Promise<number> {
  const { changes, decideWith } = await changesToApply(tx.db, input.changes, context, situation)
  const fresh =
    input.evidence &&
    summariseEvidence(input.evidence, uniteFacts(changes.map(({ facts }) => facts)), context.actor)
  const decision = decideWith(fresh)
  if ((input.policyVersion ?? decision.policyVersion) !== decision.policyVersion) {
    throw new Refusal(
      'conflict',
      `The policy became version ${decision.policyVersion} meanwhile. Nothing was applied; apply it again.`,
    )
  }
  const onItsWord = changes.find(
    ({ facts, approvals }) => facts.evidence?.reportedByAgent && approvals.length === 0,
  )
  if (onItsWord && !fresh) {
    throw new Refusal(
      'conflict',
      `Only an agent vouches for ${nameOf(onItsWord)}. Prove it on this workstation, or have it approved.`,
    )
  }
  const approvedFiles: FileHashes[] = []
  for (const { id, revision } of changes) {
    const { edits } = await readStoredRevision(tx.db, id, revision)
    approvedFiles.push(...edits.map(({ path, base, next }) => ({ path, before: base, after: next })))
  }
  requireApprovedFiles(approvedFiles, input.files)

  const entries = changes.map((change) => leased(change, fresh, input.files))
  const lease = await grant(tx, changes, context, {
    id: input.leaseId,
    kind: 'apply',
    applyId: input.leaseId,
    changes: entries,
  })
  const basis = {
    decision: decisionData(decision),
    evidence: fresh && evidenceData(fresh),
    branch: input.branch ?? null,
  }
  for (const [index, change] of changes.entries()) {
    await recordOn(tx, change, 'apply.started', `Applying "${change.title}"`, {
      ...leaseData(lease, entries[index]!),
      ...basis,
    })
  }
  return decision.policyVersion
}

async function leaseUndo(
  tx: Transaction,
  { leaseId, applyId, files }: z.output<typeof undoInput>,
  context: Context,
  situation: Situation,
): Promise<number> {
  const applied = await findLease(tx.db, applyId)
  const found = applied ? await readChanges(tx.db, { ids: applied.changes.map(({ id }) => id) }) : []
  const changes = found.filter((change) => change.applyId === applyId).toReversed()
  if (!applied || !changes[0])
    throw new Refusal('not_found', `No finished apply has the id ${applyId}. Undo an applied change.`)
  for (const change of changes) requireAllowed('undo', change, context.actor, situation.around(change))

  const entries = changes.map((change) => ({
    ...applied.changes.find(({ id }) => id === change.id)!,
    files: filesOf(change, files),
  }))
  const lease = await grant(tx, changes, context, { id: leaseId, kind: 'undo', applyId, changes: entries })
  for (const [index, change] of changes.entries()) {
    await recordOn(tx, change, 'undo.started', `Undoing "${change.title}"`, leaseData(lease, entries[index]!))
  }
  return situation.policyOf(changes[0].project?.id).version
}

export const checkApply = gateUseCase({
  summary: 'Check that these changes may be applied together, and show the decision on their union.',
  attempt: 'prepare an apply',
  needs: 'apply',
  input: z.object({ changes: changesAtDigests }),
  async handler({ changes }, context) {
    const { db } = context.store
    const { decideWith } = await changesToApply(db, changes, context, await readSituation(db, context.team))
    return decideWith(null)
  },
})

export const lease = gateUseCase({
  summary: 'Decide again, log the intent, and take a single-use lease to apply changes or undo an apply.',
  attempt: 'begin an apply or an undo',
  needs: 'apply',
  withheld: true,
  bodyBytes: 24 * MB,
  input: z.discriminatedUnion('kind', [applyInput, undoInput]),
  connected: {
    async prepare(terms, context, server) {
      if (terms.kind === 'undo') return terms
      const change = await server.call<Change>('change.show', { id: terms.changes[0]!.id })
      await refuseLocallyDenied(
        change,
        terms.files.map(({ path }) => path),
        context,
      )
      return terms
    },
  },
  handler: (input, context) =>
    context.write(async (tx) => {
      if (await findLease(tx.db, input.leaseId)) {
        throw new Refusal('conflict', `Lease ${input.leaseId} has been used. Ask again with a new id.`)
      }
      const situation = await readSituation(tx.db, context.team)
      const granted =
        input.kind === 'apply'
          ? leaseApply(tx, input, context, situation)
          : leaseUndo(tx, input, context, situation)
      return { policyVersion: await granted }
    }),
})
