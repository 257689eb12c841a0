import { z } from 'zod'
import { awaits } from '../core/approvals/change-actions.ts'
import { isRequester, openStatuses, type ChangeState } from '../core/approvals/change-state.ts'
import { nameOf } from '../core/approvals/requirements.ts'
import { may } from '../core/approvals/roles.ts'
import { statuses } from '../core/change.ts'
import { Refusal } from '../core/refusal.ts'
import { encodeRevision, type Revision } from '../core/revision.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import { readEvidence, readRevision } from '../store/gate/revisions.ts'
import type { Db } from '../store/store.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { findChange, present, readableRequester } from './find-change.ts'
import { changeId, key } from './inputs.ts'
import { maskedRevision, recordReveal } from './masking.ts'
import { readSituation } from './situation.ts'

export const revisionNumber = z.int().min(1)

export function numberedRevision(db: Db, change: ChangeState, number = change.revision): Promise<Revision> {
  if (number <= change.revision) return readRevision(db, change.id, number)
  throw new Refusal(
    'not_found',
    `Change ${nameOf(change)} has no revision ${number}. Its latest is ${change.revision}.`,
  )
}

export const listChanges = gateUseCase({
  summary: 'List changes, newest first.',
  attempt: 'list changes',
  needs: 'read_own',
  input: z.object({
    projectId: key.optional(),
    orNoProject: z
      .boolean()
      .optional()
      .describe('With `projectId`: also the bare patches that name no project'),
    runId: key.optional(),
    status: z.union([z.enum(statuses), z.array(z.enum(statuses)).min(1)]).optional(),
    awaitingMe: z.boolean().optional(),
    requestedByMe: z
      .boolean()
      .optional()
      .describe('Only those that the caller, or an agent of theirs, requested or edited'),
    limit: z.int().min(1).max(10_000).default(1000),
  }),
  async handler(
    { projectId, orNoProject, runId, status, awaitingMe, requestedByMe, limit },
    { store, actor, team },
  ) {
    const situation = await readSituation(store.db, team)
    const changes = await readChanges(store.db, {
      projectId,
      orNoProject,
      runId,
      requester: readableRequester(actor),
      statuses: status ? [status].flat() : awaitingMe ? openStatuses : undefined,
      limit: awaitingMe || requestedByMe ? undefined : limit,
    })
    return changes
      .filter((change) => !awaitingMe || awaits(change, actor, situation.around(change)))
      .filter((change) => !requestedByMe || isRequester(change, actor.id))
      .slice(0, limit)
      .map((change) => present(change, actor, situation))
  },
})

export const showChange = gateUseCase({
  summary: 'Show a change with its decision, approvals and comments.',
  attempt: 'show a change',
  needs: 'read_own',
  input: z.object({ id: changeId }),
  handler: async ({ id }, { store, actor, team }) =>
    present(await findChange(store.db, id, actor), actor, await readSituation(store.db, team)),
})

export const showEvidence = gateUseCase({
  summary: "Show the checks' results and output for a change's latest revision.",
  attempt: "show a change's evidence",
  needs: 'read_own',
  input: z.object({ id: changeId }),
  async handler({ id }, { store, actor }) {
    const change = await findChange(store.db, id, actor)
    return readEvidence(store.db, change.id, change.revision)
  },
})

export const showRevision = gateUseCase({
  summary:
    "Give a revision's exact bytes. If they hold secrets that is logged, or for a role that may not see them they are masked.",
  attempt: 'show a revision',
  needs: 'read_own',
  withheld: true,
  input: z.object({ id: changeId, revision: revisionNumber.optional() }),
  async handler({ id, revision: number }, context) {
    const { store, actor, door } = context
    const change = await findChange(store.db, id, actor)
    const revision = await numberedRevision(store.db, change, number)
    // Only over HTTP do these bytes leave the process. Elsewhere a use case reads them, and masks what it shows.
    const masked = door === 'http' && (await maskedRevision(revision, context))
    if (masked && !may(actor.role, 'reveal')) return encodeRevision(masked)
    if (masked) await recordReveal(context, change, number)
    return encodeRevision(revision)
  },
})
