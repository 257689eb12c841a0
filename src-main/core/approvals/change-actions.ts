import type { Actor, Permission } from '../actor.ts'
import type { Change, ChangeAction } from '../change.ts'
import { proofOf } from '../decisions/facts.ts'
import { Refusal } from '../refusal.ts'
import { isOpen, isRequester, type ChangeState } from './change-state.ts'
import { incidentMessage, nameOf, requirementsOf, type Circumstances } from './requirements.ts'
import { may, whyNot } from './roles.ts'

/** One reason to refuse an action. It gives the message, or something falsy where it has no objection. */
type Rule = (
  change: ChangeState,
  actor: Actor,
  circumstances: Circumstances,
) => string | false | null | undefined

const role =
  (permission: Permission): Rule =>
  (_, actor) =>
    whyNot(actor, permission)

const mayApproveOwn: Rule = (change, actor, { policy }) =>
  !policy.requesterMayApprove &&
  isRequester(change, actor.id) &&
  'You requested or edited this change, and the policy wants someone else to approve it.'

const ownOrLead: Rule = (change, actor) =>
  !isRequester(change, actor.id) &&
  !may(actor.role, 'reject') &&
  'Only its requester, or a Lead reviewer, may skip a change.'

const open: Rule = (change) =>
  !isOpen(change) &&
  (change.status === 'applied'
    ? 'It is already applied.'
    : `It was ${change.status}, which is final. Propose it afresh.`)

const notLeased: Rule = ({ leaseId, status }) =>
  leaseId !== null &&
  `It is being ${status === 'applied' ? 'undone' : 'applied'} right now. If that workstation is gone for good, a Lead reviewer can release lease ${leaseId}.`

const underReview: Rule = ({ status, decision }) =>
  (status === 'blocked' && `It is blocked, and no vote changes that. ${decision.rationale[0]}`) ||
  (status === 'changes_requested' && 'Changes were requested. Wait for a new revision.')

const noIncident: Rule = (_, __, { incident }) => incident.enabled && incidentMessage(incident)

const notStale: Rule = ({ stale }) => stale !== null && `It is stale. Wait for a new revision. ${stale}`

const firstApproval: Rule = ({ approvals }, { id }) =>
  approvals.some(({ actor }) => actor === id) &&
  'You have already approved this revision. Another approval must come from a different person.'

const requirementsMet: Rule = (change, _, circumstances) =>
  requirementsOf(change, circumstances).find(({ met }) => !met)?.detail

const applied: Rule = ({ status }) =>
  status !== 'applied' && (status === 'undone' ? 'It is already undone.' : 'It has not been applied.')

const nothingBuiltOnIt: Rule = ({ dependents, applyId }) => {
  const later = dependents.find(
    (other) => other.applyId !== applyId && (other.status === 'applied' || other.leaseId),
  )
  return later && `${nameOf(later)} was applied later and depends on it. Undo that first.`
}

/** `who` is about the actor, and `when` about the state of things. */
const rules: Record<ChangeAction, { who: Rule[]; when: Rule[] }> = {
  approve: {
    who: [role('approve'), mayApproveOwn],
    when: [open, notLeased, noIncident, underReview, notStale, firstApproval],
  },
  reject: { who: [role('reject')], when: [open, notLeased] },
  request_changes: { who: [role('reject')], when: [open, notLeased, underReview] },
  revise: { who: [role('propose')], when: [open, notLeased] },
  skip: { who: [ownOrLead], when: [open, notLeased] },
  apply: { who: [role('apply')], when: [open, notLeased, requirementsMet] },
  undo: { who: [role('undo')], when: [applied, notLeased, nothingBuiltOnIt] },
}

function objection(list: Rule[], ...given: Parameters<Rule>): string | null {
  for (const rule of list) {
    const message = rule(...given)
    if (message) return message
  }
  return null
}

/** Throws what `Change.refusals` shows, so the two can't disagree. */
export function requireAllowed(action: ChangeAction, ...given: Parameters<Rule>): void {
  const forbidden = objection(rules[action].who, ...given)
  if (forbidden) throw new Refusal('forbidden', forbidden)
  const conflict = objection(rules[action].when, ...given)
  if (conflict) throw new Refusal('conflict', `Change ${nameOf(given[0])}: ${conflict}`)
}

const SHORTEST_DIGEST = 8

/** The start of a digest will do, unless an earlier revision's starts that way too. */
export function requireDigest(change: ChangeState, digest: string | undefined): void {
  if (digest === undefined) return
  if (digest.length < SHORTEST_DIGEST) {
    throw new Refusal(
      'conflict',
      `"${digest}" names no revision. Give at least ${SHORTEST_DIGEST} characters of its digest.`,
    )
  }
  const named = change.revisions.filter((revision) => revision.digest.startsWith(digest))
  const seen = named.findLast((revision) => revision.digest !== change.digest)
  if (named.length > 0 && !seen) return
  const cause = seen ? `has moved on from revision ${seen.number}` : 'has no revision with that digest'
  const now = `revision ${change.revision}, digest ${change.digest}`
  throw new Refusal('conflict', `Change ${nameOf(change)} ${cause}. Read it as it is now: ${now}.`)
}

export function presentChange(change: ChangeState, actor: Actor, circumstances: Circumstances): Change {
  const {
    facts,
    votes,
    revisions,
    dependencies,
    dependents: _dependents,
    leaseId: _leaseId,
    ...shown
  } = change
  const refusals = Object.entries(rules).map(([action, { who, when }]) => [
    action,
    objection([...who, ...when], change, actor, circumstances),
  ])
  return {
    ...shown,
    dependsOn: dependencies.map(({ id }) => id),
    revisions: revisions.map(({ number, digest, editor, at }) => ({ number, digest, editor, at })),
    files: facts.files,
    commands: facts.commands,
    bare: facts.bare,
    proof: proofOf(facts),
    evidence: facts.evidence,
    comments: votes.map(({ actor, vote, revision, text, at }) => ({ actor, vote, revision, text, at })),
    requirements: requirementsOf(change, circumstances),
    refusals: Object.fromEntries(refusals) as Change['refusals'],
  }
}

/** Whether the next step on a change is this actor's to take. */
export function awaits(change: ChangeState, actor: Actor, { policy }: Circumstances): boolean {
  if (!isOpen(change) || change.leaseId !== null) return false
  const own = isRequester(change, actor.id)
  if (change.stale !== null || change.status === 'changes_requested') return own
  // Applying falls to whoever asked for it, since it is their folder; anyone with the project can pick up a patch.
  if (change.status === 'approved') return may(actor.role, 'apply') && (own || change.facts.bare)
  const hasApproved = change.approvals.some((approval) => approval.actor === actor.id)
  return (
    change.status === 'pending' &&
    may(actor.role, 'approve') &&
    !hasApproved &&
    (policy.requesterMayApprove || !own)
  )
}
