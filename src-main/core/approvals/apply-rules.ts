import type { Actor } from '../actor.ts'
import { decide, type PolicyInForce } from '../decisions/decide.ts'
import type { Decision } from '../decisions/decision.ts'
import { uniteFacts } from '../decisions/unite-facts.ts'
import { type EvidenceSummary, lostTests } from '../evidence.ts'
import { describeFault, failsBeyond, lapsedFixes } from '../faults.ts'
import { Refusal } from '../refusal.ts'
import type { FileHashes } from '../revision.ts'
import { count, firstFew } from '../words.ts'
import { requireAllowed } from './change-actions.ts'
import type { ChangeState, Incident } from './change-state.ts'
import { nameOf } from './requirements.ts'

function requireNoRegression(changes: ChangeState[], { verdict }: EvidenceSummary): void {
  const approved = changes.map(({ facts }) => facts.evidence?.verdict)
  if (!failsBeyond(approved, verdict)) return
  const known = new Set(approved.flatMap((each) => (each ? [...each.regressed, ...each.vanished] : [])))
  const fresh = [...verdict.regressed, ...lostTests(verdict)].filter((id) => !known.has(id))
  const reason = verdict.faults.map(describeFault)[0] ?? verdict.reasons[0] ?? 'no reason was given'
  const what = firstFew([...fresh, ...lapsedFixes(approved, verdict)]) || reason
  throw new Refusal(
    'conflict',
    `The checks fail on the files as they are now (${what}). Nothing was applied; make a new revision.`,
  )
}

function requireUnionApproved(changes: ChangeState[], union: Decision): void {
  const short = changes.filter(({ approvals }) => approvals.length < union.approvalsNeeded)
  if (short.length === 0) return
  const needed = count(union.approvalsNeeded, 'approval')
  const why = union.rationale.join(' ')
  const message =
    changes.length === 1
      ? `On the files as they are now, ${nameOf(short[0]!)} needs ${needed}. ${why} Have it approved, and apply it again.`
      : `Together these ${changes.length} changes need ${needed} each. ${why} Approve ${firstFew(short.map(nameOf))}, or apply fewer at once.`
  throw new Refusal('conflict', message)
}

function decideTogether(
  changes: ChangeState[],
  inForce: PolicyInForce,
  fresh: EvidenceSummary | null = null,
): Decision {
  const united = uniteFacts(changes.map(({ facts }) => facts))
  return decide({ ...united, evidence: fresh ?? united.evidence }, inForce)
}

/** A change that needed approval, and has all that the union needs, passes no need on to the others. */
function requireRestApproved(changes: ChangeState[], union: Decision, inForce: PolicyInForce): void {
  const rest = changes.filter(
    ({ decision, approvals }) => decision.approvalsNeeded === 0 || approvals.length < union.approvalsNeeded,
  )
  if (rest.length === changes.length) requireUnionApproved(changes, union)
  else if (rest.length > 0) requireRestApproved(rest, decideTogether(rest, inForce), inForce)
}

/**
 * Refuses unless each change may be applied, in this order, and their union too; gives the union's decision.
 * `fresh` is the proof of the merged tree, where one was made.
 */
export function decideApply(
  changes: ChangeState[],
  fresh: EvidenceSummary | null,
  actor: Actor,
  inForce: PolicyInForce,
  incident: Incident,
): Decision {
  const appliedFirst: string[] = []
  for (const change of changes) {
    if (appliedFirst.includes(change.id))
      throw new Refusal('invalid', `Change ${nameOf(change)} is named twice. Name it once.`)
    if (change.project?.id !== changes[0]?.project?.id) {
      throw new Refusal(
        'invalid',
        "These changes belong to different projects. Apply each project's on their own.",
      )
    }
    requireAllowed('apply', change, actor, { policy: inForce.policy, incident, appliedFirst })
    appliedFirst.push(change.id)
  }
  if (fresh) requireNoRegression(changes, fresh)
  const union = decideTogether(changes, inForce, fresh)
  // A need that only the fresh proof shows is every change's.
  if (union.approvalsNeeded > decideTogether(changes, inForce).approvalsNeeded)
    requireUnionApproved(changes, union)
  else requireRestApproved(changes, union, inForce)
  return union
}

/**
 * Refuses to write a file that no approved edit names. Where a file is still as its only edit found it, nothing
 * was merged, so it must become exactly what was approved.
 */
export function requireApprovedFiles(approved: FileHashes[], written: FileHashes[]): void {
  const editsOf = Map.groupBy(approved, ({ path }) => path)
  for (const { path, before, after } of written) {
    const [edit, another] = editsOf.get(path) ?? []
    if (!edit || (!another && edit.before === before && edit.after !== after)) {
      throw new Refusal(
        'conflict',
        `${path} would be written in a way that was not approved. Nothing was applied; make a new revision.`,
      )
    }
  }
}
