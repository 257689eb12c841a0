import type { Actor, Role } from '../actor.ts'
import type { Approval, Change, Comment, Status } from '../change.ts'
import type { Decision } from '../decisions/decision.ts'
import type { Facts } from '../decisions/facts.ts'
import type { Policy } from '../decisions/policy.ts'
import type { EvidenceSummary } from '../evidence.ts'
import { may } from './roles.ts'

export interface Vote extends Comment {
  role: Role
  /** A real actor may take a demo actor's id, and must not inherit its votes. */
  demo: boolean
}

/** Another change, as far as this one's apply or undo cares. */
export type Related = Pick<ChangeState, 'id' | 'title' | 'status' | 'applyId' | 'leaseId'>

type Derived =
  | 'dependsOn'
  | 'revisions'
  | 'files'
  | 'bare'
  | 'proof'
  | 'evidence'
  | 'comments'
  | 'requirements'
  | 'refusals'

/** What the gate keeps about a change. `Change` is made from it for whoever asks. */
export interface ChangeState extends Omit<Change, Derived> {
  revisions: (Change['revisions'][number] & { owner: string | null })[]
  facts: Facts & { evidence: EvidenceSummary | null }
  votes: Vote[]
  dependencies: Related[]
  dependents: Related[]
  /** Set while a workstation is applying or undoing it. */
  leaseId: string | null
}

/** A change without what follows from the policy and the roles. */
export type Unassessed = Omit<ChangeState, 'decision' | 'approvals' | 'status'>

export interface Incident {
  enabled: boolean
  reason: string
  actor: string | null
  at: string | null
}

export const openStatuses: Status[] = ['pending', 'approved', 'changes_requested', 'blocked']

export const isOpen = ({ status }: { status: Status }): boolean => openStatuses.includes(status)

/** The requester, whoever edited a revision, and the owner of any agent among them. */
export const isRequester = ({ revisions }: Pick<ChangeState, 'revisions'>, actorId: string): boolean =>
  revisions.some(({ editor, owner }) => editor === actorId || owner === actorId)

/** The approvals that count: for this revision, from people who may approve it now. */
export function standingApprovals(change: Unassessed, actors: readonly Actor[], policy: Policy): Approval[] {
  const stillMay = (vote: Vote) =>
    actors.some(({ id, demo, role }) => id === vote.actor && demo === vote.demo && may(role, 'approve'))
  return change.votes
    .filter((vote) => vote.vote === 'approve' && vote.revision === change.revision && stillMay(vote))
    .filter((vote) => policy.requesterMayApprove || !isRequester(change, vote.actor))
    .map(({ actor, role, at }) => ({ actor, role, digest: change.digest, at }))
}

/** The status of an open change. */
export function statusFor(
  change: Pick<ChangeState, 'votes' | 'revision'>,
  decision: Decision,
  approvals: Approval[],
): Status {
  const cast = (kind: Vote['vote']) =>
    change.votes.some(({ vote, revision }) => vote === kind && revision === change.revision)
  if (cast('reject')) return 'rejected'
  if (cast('skip')) return 'skipped'
  if (cast('request_changes')) return 'changes_requested'
  if (decision.mode === 'blocked') return 'blocked'
  return approvals.length >= decision.approvalsNeeded ? 'approved' : 'pending'
}
