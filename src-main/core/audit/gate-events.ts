// The `data` of the gate's audit events. All free text in them has been masked.
import type { Role } from '../actor.ts'
import type { Comment, Engine, Status } from '../change.ts'
import type { SandboxKind } from '../check.ts'
import type { GuardrailId, Mode } from '../decisions/decision.ts'
import type { PathRule, Policy } from '../decisions/policy.ts'
import type { Evidence, Proof } from '../evidence.ts'
import type { FileHashes } from '../revision.ts'

/** An interface as a plain object type, which JSON accepts. */
type Plain<T> = { [Key in keyof T]: T[Key] }

type OfRevision = { revision: number; digest: string }

/** Why a change was decided, or moved to another status. */
export type Cause =
  | 'revision'
  | 'evidence'
  | 'mutants'
  | 'policy'
  | 'roles'
  | Comment['vote']
  | 'apply'
  | 'undo'

/** The risk engine's steps. */
export type DecisionData = {
  mode: Mode
  score: number
  approvalsNeeded: number
  policyVersion: number
  factors: { id: string; label: string; points: number }[]
  guardrails: { id: GuardrailId; passed: boolean }[]
  matchedRules: { glob: string; effect: PathRule['effect'] }[]
}

type RevisionData = OfRevision & {
  title: string
  engine: Engine
  author: string
  paths: string[]
  commands: string[]
  bare: boolean
}

export type EvidenceData = {
  proof: Proof
  scope: Evidence['scope']
  treeHash: string
  fixed: number
  regressed: number
  vanished: number
  checks: { kind: string; outcome: string; sandbox: SandboxKind }[]
  reportedBy: string
  reportedByAgent: boolean
}

type VoteData = OfRevision & { comment: string }

/** SHA-256 of a file before and after; null where it does not exist. */
export type LeasedChange = OfRevision & {
  id: string
  title: string
  proof: Proof
  mode: Mode
  approvals: { actor: string; role: Role; selfApproval: boolean }[]
  /** No test ran on what was applied. */
  untested: boolean
  /** A check of it ran outside a sandbox. */
  unsandboxed: boolean
  files: FileHashes[]
}

/** Apply and undo write one event for each change, so that every timeline is whole. */
type LeaseData = LeasedChange & {
  leaseId: string
  applyId: string
  /** Every change of the lease, this one included. */
  together: string[]
}

/** `late`: the workstation reported after a lead had released its lease. */
type OutcomeData = LeaseData & { detail: string; late: boolean; released: boolean }

type ActorData = { id: string; name: string; role: Role; owner: string | null; demo: boolean }

type PolicyData = Omit<Plain<Policy>, 'pathRules'> & { pathRules: Plain<PathRule>[] }

export interface GateEventData {
  'change.proposed': RevisionData
  'change.revised': RevisionData
  'change.evidence': OfRevision & EvidenceData
  'change.decided': OfRevision & DecisionData & { proof: Proof; cause: Cause }
  'change.approved': VoteData & { selfApproval: boolean }
  'change.rejected': VoteData
  'change.changes_requested': VoteData
  'change.skipped': VoteData
  'secret.revealed': { revision: number }
  /** `edits` is the digest of the edits as git stores them, which begin at the commit `base`. */
  'change.signed': OfRevision & {
    signer: string
    edits: string
    root: string | null
    base: string
    parent: string
  }
  'change.stale': OfRevision & { reason: string }
  'change.status': OfRevision & { from: Status | null; to: Status; cause: Cause; approvals: string[] }
  /** `decision` is the union's, and `evidence` the fresh proof of the merged tree, if one was needed. */
  'apply.started': LeaseData & { decision: DecisionData; evidence: EvidenceData | null }
  'apply.done': OutcomeData
  'apply.failed': OutcomeData
  'undo.started': LeaseData
  'undo.done': OutcomeData
  'undo.failed': OutcomeData
  /** `policy` is the one in force afterwards; `loosened` says each way in which it asks for less. */
  'policy.edited': {
    version: number
    previousVersion: number
    note: string
    cleared: boolean
    loosened: string[]
    policy: PolicyData
  }
  'incident.on': { reason: string }
  'incident.off': { reason: string }
  'actor.added': ActorData
  'actor.edited': ActorData & { previousRole: Role; passphraseChanged: boolean }
  'actor.removed': ActorData & { reason: string }
  'token.created': { tokenId: string; for: string; role: Role; label: string }
  'token.revoked': { tokenId: string; for: string }
}
