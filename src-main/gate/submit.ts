import { randomBytes } from 'node:crypto'
import type { Actor } from '../core/actor.ts'
import { requireAllowed, requireDigest } from '../core/approvals/change-actions.ts'
import type { ChangeState, Related, Unassessed } from '../core/approvals/change-state.ts'
import { nameOf } from '../core/approvals/requirements.ts'
import { isByAgent, pathsOf } from '../core/decisions/facts.ts'
import { MB } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import { findSubmission, findTwins, insertRevision } from '../store/gate/revisions.ts'
import { insertChange, saveDependencies, updateChange } from '../store/gate/write-changes.ts'
import type { Db, Transaction } from '../store/store.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { keepEvidence, summariseEvidence } from './evidence.ts'
import { CHANGE_ID_LENGTH, findChange, present } from './find-change.ts'
import { decideLocally } from './local-policy.ts'
import { reassess, recordDecision, recordStatus } from './reconsider.ts'
import { now, recordOn } from './record.ts'
import { readSituation, type Situation } from './situation.ts'
import { readSubmission, submissionSchema, type Submission } from './submission.ts'

async function openTwin(db: Db, sent: Submission, actor: Actor): Promise<ChangeState | null> {
  if (sent.changeId) {
    const change = await findChange(db, sent.changeId, actor)
    const same = change.digest === sent.digest && change.revisions.at(-1)?.editor === actor.id
    // After a request for changes, the same again is a mistake to point out, not a retry.
    return same && change.stale === null && ['pending', 'approved', 'blocked'].includes(change.status)
      ? change
      : null
  }
  // A bare change gains its project when it is picked up.
  const twin = (await findTwins(db, actor.id, sent)).find(
    ({ projectId }) => !sent.project || projectId === sent.project.id,
  )
  return twin ? findChange(db, twin.id, actor) : null
}

async function alreadySubmitted(
  db: Db,
  { idempotencyKey, digest }: Submission,
  actor: Actor,
): Promise<ChangeState | null> {
  const earlier = idempotencyKey && (await findSubmission(db, actor.id, idempotencyKey))
  if (!earlier) return null
  if (earlier.digest === digest) return findChange(db, earlier.changeId, actor)
  throw new Refusal(
    'conflict',
    `That idempotency key was used for other content, in change ${earlier.changeId}. Use a new key.`,
  )
}

function requireRevisable(change: ChangeState, sent: Submission, actor: Actor, situation: Situation): void {
  requireAllowed('revise', change, actor, situation.around(change))
  requireDigest(change, sent.expectedDigest)
  if (change.project && sent.project && change.project.id !== sent.project.id) {
    throw new Refusal(
      'conflict',
      `Change ${nameOf(change)} belongs to ${change.project.name}. Open that project, or propose it afresh.`,
    )
  }
  const findsItsProject = change.project === null && sent.project !== null
  const dropsDependency = change.dependencies.some(({ id }) => sent.dependsOn?.includes(id) === false)
  if (sent.digest === change.digest && change.stale === null && !findsItsProject && !dropsDependency) {
    throw new Refusal(
      'conflict',
      `This is the same as revision ${change.revision} of ${nameOf(change)}. Edit something first.`,
    )
  }
}

/** Everything that depends on the change, however indirectly, and the change itself. */
async function descendants(db: Db, changeId: string): Promise<Set<string>> {
  const ids = new Set([changeId])
  for (const id of ids) {
    const [change] = await readChanges(db, { ids: [id] })
    for (const dependent of change?.dependents ?? []) ids.add(dependent.id)
  }
  return ids
}

async function dependenciesOf(
  db: Db,
  sent: Submission,
  previous: ChangeState | null,
  actor: Actor,
): Promise<Related[]> {
  if (!sent.dependsOn) return previous?.dependencies ?? []
  const projectId = (previous?.project ?? sent.project)?.id
  const circular = previous ? await descendants(db, previous.id) : new Set()
  const found = new Map<string, Related>()
  for (const id of sent.dependsOn) {
    const other = await findChange(db, id, actor)
    if (other.project?.id !== projectId || circular.has(other.id)) {
      const why = circular.has(other.id) ? 'which would make a circle' : 'which belongs to another project'
      throw new Refusal('invalid', `It can't depend on ${nameOf(other)}, ${why}. Leave that out.`)
    }
    found.set(other.id, other)
  }
  return [...found.values()]
}

function withRevision(
  previous: ChangeState | null,
  sent: Submission,
  dependencies: Related[],
  actor: Actor,
): Unassessed {
  const at = now()
  const number = (previous?.revision ?? 0) + 1
  const project = previous?.project ?? sent.project
  // Whoever only picks up a bare patch has written none of it, and may still approve it.
  const sender = previous?.digest === sent.pickedUpFrom ? previous.revisions.at(-1) : undefined
  const { editor, owner } = sender ?? { editor: actor.id, owner: actor.owner }
  const facts: ChangeState['facts'] = {
    ...sent.content,
    engines: [...new Set([...(previous?.facts.engines ?? []), sent.author.engine])],
    byAgent: previous?.facts.byAgent === true || isByAgent(sent.author, actor),
    bare: sent.revision.barePatch !== null || project === null,
    evidence: sent.evidence && summariseEvidence(sent.evidence, sent.content, actor),
    modelRisk: sent.modelRisk ?? previous?.facts.modelRisk ?? null,
    local: sent.localDecision ?? null,
  }
  return {
    id: randomBytes(CHANGE_ID_LENGTH / 2).toString('hex'),
    requester: actor.id,
    createdAt: at,
    votes: [],
    dependents: [],
    applyId: null,
    leaseId: null,
    ...previous,
    project,
    runId: previous?.runId ?? sent.runId,
    title: sent.title,
    reason: sent.reason,
    author: sent.author,
    stale: null,
    revision: number,
    revisions: [...(previous?.revisions ?? []), { number, digest: sent.digest, editor, owner, at }],
    digest: sent.digest,
    commands: sent.revision.commands,
    git: sent.revision.git,
    work: sent.revision.work ?? null,
    facts,
    dependencies,
    updatedAt: at,
  }
}

async function save(
  tx: Transaction,
  previous: ChangeState | null,
  change: ChangeState,
  sent: Submission,
): Promise<void> {
  await (previous ? updateChange : insertChange)(tx.db, change)
  // A key belongs to the revision's editor, and whoever picks up a patch is not that.
  await insertRevision(tx.db, change, sent.revision, sent.pickedUpFrom ? null : (sent.idempotencyKey ?? null))
  await saveDependencies(tx.db, change)
  const { title, author, facts } = change
  const data = {
    title,
    engine: author.engine,
    author: author.name,
    paths: pathsOf(facts),
    commands: facts.commands,
    bare: facts.bare,
  }
  if (previous)
    await recordOn(tx, change, 'change.revised', `Made revision ${change.revision} of "${title}"`, data)
  else await recordOn(tx, change, 'change.proposed', `Proposed "${title}"`, data)
  if (sent.evidence) await keepEvidence(tx, change, sent.evidence)
  await recordDecision(tx, change, 'revision')
  await recordStatus(tx, previous?.status ?? null, change, 'revision')
}

export const submit = gateUseCase({
  summary: 'Send a new change, or a new revision of one, through the gate.',
  attempt: 'propose a change',
  needs: 'propose',
  withheld: true,
  // Both sides of every file, in base64, and the checks' output.
  bodyBytes: 64 * MB,
  input: submissionSchema,
  connected: {
    pace: 'slow',
    prepare: async (sent, context) => ({ ...sent, localDecision: await decideLocally(sent, context) }),
  },
  async handler(input, context) {
    const { actor } = context
    const sent = await readSubmission(input, context)
    return context.write(async (tx) => {
      const situation = await readSituation(tx.db, context.team)
      const repeated =
        (await alreadySubmitted(tx.db, sent, actor)) ??
        (sent.deduplicate && (await openTwin(tx.db, sent, actor)))
      if (repeated) return present(repeated, actor, situation)

      const previous = sent.changeId ? await findChange(tx.db, sent.changeId, actor) : null
      if (previous) requireRevisable(previous, sent, actor, situation)
      const dependencies = await dependenciesOf(tx.db, sent, previous, actor)
      const change = reassess(withRevision(previous, sent, dependencies, actor), situation)
      await save(tx, previous, change, sent)
      return present(change, actor, situation)
    })
  },
})
