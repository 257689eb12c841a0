import type { Role } from './actor.ts'
import type { Decision } from './decisions/decision.ts'
import type { EvidenceSummary, Proof } from './evidence.ts'
import type { GitPosition, Work } from './revision.ts'

export const statuses = [
  'pending',
  'approved',
  'changes_requested',
  'blocked',
  'rejected',
  'skipped',
  'applied',
  'undone',
] as const
export type Status = (typeof statuses)[number]

export const engines = ['agent', 'lint', 'repair', 'outside'] as const
export type Engine = (typeof engines)[number]

export interface Author {
  engine: Engine
  /** As shown: a model's name, "Lint fix", "Found by search", or the actor who sent the patch. */
  name: string
}

export interface FileSummary {
  path: string
  kind: 'added' | 'modified' | 'deleted' | 'renamed'
  renamedFrom?: string
  added: number
  removed: number
  binary: boolean
  /** Test files are shown apart: `new` may count as proof, `existing` never does. */
  test: 'new' | 'existing' | null
}

export interface Approval {
  actor: string
  role: Role
  digest: string
  at: string
}

export interface Comment {
  actor: string
  vote: 'approve' | 'reject' | 'request_changes' | 'skip'
  revision: number
  text: string
  at: string
}

/** One row of "what is still needed" before a change can be applied. */
export interface Requirement {
  label: string
  met: boolean
  detail: string
}

export type ChangeAction = 'approve' | 'reject' | 'request_changes' | 'revise' | 'skip' | 'apply' | 'undo'

/** A change as every door shows it, at its latest revision. */
export interface Change {
  id: string
  project: { id: string; name: string } | null
  runId: string | null
  title: string
  reason: string
  author: Author
  requester: string
  dependsOn: string[]
  status: Status
  /** Why it no longer fits the folder. It then needs a new revision. */
  stale: string | null
  revision: number
  revisions: { number: number; digest: string; editor: string; at: string }[]
  digest: string
  files: FileSummary[]
  commands: string[]
  git: GitPosition | null
  /** Set when it was proved where it lay. Applying and undoing it are then only recorded. */
  work: Work | null
  /** It came as a patch without its project, and no workstation has picked it up yet. */
  bare: boolean
  proof: Proof
  evidence: EvidenceSummary | null
  decision: Decision
  /** Those that count now: for this digest, from actors who still hold the role. */
  approvals: Approval[]
  comments: Comment[]
  requirements: Requirement[]
  /** For the actor who asked: why each action is refused, or null where it is open to them. */
  refusals: Record<ChangeAction, string | null>
  /** Shared by changes that were applied together, and are undone together. */
  applyId: string | null
  createdAt: string
  updatedAt: string
}

/** One file of a diff, ready to show. A side is null where the file does not exist, or can't be shown. */
export interface FileDiff extends FileSummary {
  before: string | null
  after: string | null
  /** Why there is no text to show. */
  hidden: 'binary' | 'oversized' | null
  hunks: Hunk[]
  /** The text holds markers in place of secrets. */
  masked: boolean
}

/** One run of changed lines, without context. Lines count from 1. */
export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
}

/** A built-in engine made it from the folder's own code, and nobody has revised it. */
export const isOwnCode = ({ author, revision }: Pick<Change, 'author' | 'revision'>): boolean =>
  revision === 1 && (author.engine === 'lint' || author.engine === 'repair')
