import { z } from 'zod'
import { requireDigest } from '../core/approvals/change-actions.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import { incidentMessage, nameOf } from '../core/approvals/requirements.ts'
import { canonicalJson, sameBytes, sha256 } from '../core/bytes.ts'
import { proofOf } from '../core/decisions/facts.ts'
import { MB } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import {
  objectId,
  PREDICATE_TYPE,
  seal,
  type Statement,
  STATEMENT_TYPE,
} from '../core/statement/statement.ts'
import { storedEdits, type StoredFile } from '../core/statement/stored-form.ts'
import { editJobs } from '../platform/edits.ts'
import { lfsPointer } from '../project/lfs.ts'
import { policyRecords } from '../store/gate/policies.ts'
import { readRevision } from '../store/gate/revisions.ts'
import type { Db } from '../store/store.ts'
import { type Context, gateUseCase } from '../use-case/use-case.ts'
import { findChange } from './find-change.ts'
import { changeId, digest } from './inputs.ts'
import { changesToApply } from './lease.ts'
import { now, recordOn } from './record.ts'
import { builtInPolicy, readSituation } from './situation.ts'
import { base64 } from './submission-schemas.ts'

const pinned = z.object({ id: changeId, digest })

const input = pinned.extend({
  prefix: z
    .string()
    .max(4096)
    .regex(/^([^/\0]+\/)*$/)
    .describe('The folder of the project in its repository, with a slash at its end; or empty'),
  git: z.object({ root: objectId.nullable(), base: objectId, parent: objectId }),
  files: z
    .array(z.object({ path: z.string(), before: base64, after: base64, converted: z.boolean() }))
    .describe('Each file as git stores it. converted: by a filter or an encoding, which loses nothing'),
})

/** The change as it stands now, if it was applied or could be. */
async function signable(db: Db, wanted: z.output<typeof pinned>, context: Context): Promise<ChangeState> {
  const situation = await readSituation(db, context.team)
  const { changes, decideWith } = await changesToApply(db, [wanted], context, situation)
  const change = changes[0]!
  const { incident } = situation.around(change)
  if (incident.enabled) throw new Refusal('conflict', incidentMessage(incident))
  if (change.status === 'applied' && change.leaseId === null) return change
  decideWith(null)
  if (!change.work)
    throw new Refusal(
      'conflict',
      `${nameOf(change)} is not in the folder yet. Run "countersign apply ${change.id}" first.`,
    )
  if (change.facts.evidence?.reportedByAgent && change.approvals.length === 0)
    throw new Refusal(
      'conflict',
      `Only an agent vouches for ${nameOf(change)}. Run "countersign prove ${change.id}", or have it approved.`,
    )
  return change
}

const isPointer = (stored: Uint8Array | null, content: Uint8Array | null) =>
  sameBytes(stored, content && lfsPointer(content))

/** A server signs only what it can work out from the approved bytes. It can't run a workstation's filters. */
async function approvedFiles(edits: FileEdit[], given: z.output<typeof input>['files'], { door }: Context) {
  const byPath = new Map(given.map((file) => [file.path, file]))
  const decode = (text: string | null) => (text === null ? null : Buffer.from(text, 'base64'))
  const files: StoredFile[] = []
  for (const edit of edits) {
    const sent = byPath.get(edit.path)
    if (!sent) throw new Refusal('invalid', `${edit.path} is part of the change, and not of the commit.`)
    const file = { path: edit.path, before: decode(sent.before), after: decode(sent.after) }
    const approved =
      (await editJobs.run('isApprovedEdit', [edit, file])) ||
      (sent.converted &&
        (door !== 'http' || (isPointer(file.before, edit.base) && isPointer(file.after, edit.next))))
    if (!approved) {
      const why = sent.converted
        ? "git converts it in a way that a team's server can't check"
        : 'it is not as approved'
      throw new Refusal('conflict', `${edit.path} can't be signed: ${why}. Nothing was committed.`)
    }
    files.push(file)
  }
  return files
}

/** Counts only: a test's name or a failure's message may quote source, a secret or a local path. */
function proofIn({ facts }: ChangeState): Statement['predicate']['proof'] {
  const { verdict, checks = [] } = facts.evidence ?? {}
  return {
    result: proofOf(facts),
    tests: verdict?.after
      ? {
          passed: verdict.after.passed,
          failed: verdict.after.failed,
          fixed: verdict.fixed.length,
          regressed: verdict.regressed.length,
          rewritten: verdict.rewritten.length,
        }
      : null,
    coverage: verdict?.coverage ? { changed: verdict.coverage.changed, run: verdict.coverage.run } : null,
    mutants: verdict?.mutants ? { tried: verdict.mutants.tried, caught: verdict.mutants.caught } : null,
    sandboxed: checks.length > 0 && checks.every(({ sandbox }) => sandbox !== 'none'),
  }
}

async function policyIn(db: Db, { project, decision }: ChangeState, team: boolean) {
  const { policyVersion: version, mode, approvalsNeeded } = decision
  const saved = (await policyRecords(db, project?.id ?? null)).find((record) => record.version === version)
  const { policy } = saved ?? builtInPolicy(team)
  return { version, sha256: sha256(canonicalJson(policy)), decision: mode, approvalsNeeded }
}

export const checkSign = gateUseCase({
  summary: 'Check that a change may be committed and signed.',
  attempt: 'commit a change',
  needs: 'apply',
  input: pinned,
  handler: async (wanted, context) => ({ id: (await signable(context.store.db, wanted, context)).id }),
})

export const sign = gateUseCase({
  summary:
    "Sign a statement of an approved change's content, proof, policy and approvals, for a commit to carry.",
  attempt: 'sign a change',
  needs: 'apply',
  withheld: true,
  bodyBytes: 64 * MB,
  input,
  connected: { pace: 'slow' },
  async handler(request, context) {
    const { store, actor, team } = context
    const seen = await findChange(store.db, request.id, actor)
    requireDigest(seen, request.digest)
    const revision = await readRevision(store.db, seen.id, seen.revision)
    const files = await approvedFiles(revision.edits, request.files, context)
    const edits = storedEdits(revision.edits, files, request.prefix)
    const subject = edits.flatMap(({ path, after }) =>
      after ? [{ name: path, digest: { sha256: sha256(after) } }] : [],
    )
    const deleted = edits.filter(({ after }) => !after).map(({ path }) => path)
    const renamed = edits.flatMap(({ from, path }) => (from ? [{ from, to: path }] : []))
    const content = {
      digest: await editJobs.run('editDigest', [edits]),
      files: subject.length,
      ...(deleted.length > 0 && { deleted }),
      ...(renamed.length > 0 && { renamed }),
    }
    return context.write(async (tx) => {
      const change = await signable(tx.db, { id: seen.id, digest: seen.digest }, context)
      const { id, digest: revisionDigest, approvals, votes } = change
      const demoVote = votes.some((vote) => vote.demo && vote.revision === change.revision)
      const identity: 'demo' | 'real' = actor.demo || demoVote ? 'demo' : 'real'
      const statement: Statement = {
        _type: STATEMENT_TYPE,
        subject: subject.length > 0 ? subject : [{ name: id, digest: { sha256: revisionDigest } }],
        predicateType: PREDICATE_TYPE,
        predicate: {
          change: { id, revision: change.revision, digest: revisionDigest, author: change.author.engine },
          edits: content,
          git: request.git,
          proof: proofIn(change),
          policy: await policyIn(tx.db, change, team),
          requester: change.requester,
          approvals: approvals.map(({ actor: approver, role, at }) => ({ actor: approver, role, at })),
          identity,
          signedAt: now(),
          publicKey: store.key.publicKey,
        },
      }
      const signer = store.key.fingerprint
      await recordOn(tx, change, 'change.signed', `Signed "${change.title}" for a commit`, {
        signer,
        edits: content.digest,
        ...request.git,
      })
      return { envelope: seal(statement, store.key), signer, identity }
    })
  },
})
