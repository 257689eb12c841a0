// What the service gives the agent, and what it gets back.
import type { Json } from '../../core/audit/audit-event.ts'
import type { Change } from '../../core/change.ts'
import type { Policy } from '../../core/decisions/policy.ts'
import type { Finding } from '../../core/finding.ts'
import type { Budget, ModelSettings, Plan, Usage } from '../../core/model.ts'
import type { Cache, Masker, Suspect, EditSession } from '../../core/ports.ts'
import type { LeftOut, SourceFile } from '../../core/project.ts'
import type { Activity, RunEnd } from '../../core/run.ts'

export type Endpoint = ModelSettings & { apiKey: string | null; keyWithheld?: string | undefined }

/** Holds no prompt or secret, and no code but a command's. */
export type AgentEvent =
  | {
      type: 'model'
      model: string
      host: string
      /** Of this call alone. */
      usage: Usage
      /** The files whose content this call was the first of its conversation to carry. */
      files: string[]
      durationMs: number
    }
  | {
      type: 'tool'
      name: string
      path: string | null
      outcome: Activity['outcome']
      detail: string
      /** What run_command ran, with its script, masked. */
      command?: string
    }

export interface AgentOptions {
  endpoint: Endpoint
  budget: Budget
  masker: Masker
  cache: Cache
  tavilyKey: string | null
  signal: AbortSignal
  /** Awaited, so that the agent does not go on without its audit event. */
  onEvent: (event: AgentEvent) => Promise<void>
  /** Awaited before each request, whose tokens it estimates. What it gives is called when the request has ended. */
  onSend?: ((sent: { tokens: number; files: string[] }) => Promise<() => void>) | undefined
}

export interface Outcome {
  end: RunEnd
  /** The model's closing words. Empty while tests fail, since it may claim otherwise. */
  summary: string
  /** For any end but `done` and `cancelled`: the cause and the next step. */
  problem: string | null
  unread: LeftOut[]
  /** The masked conversation. Given to `work`, it continues, even after a restart. */
  history: Json
}

export interface ReviewInput {
  files: SourceFile[]
  /** What is already known and still open. */
  findings: Finding[]
  /** The agent may report one of these again, and does not try to fix it. */
  dismissedIds?: string[]
  suspects: Suspect[]
  /** Where the failing tests began to fail, masked. */
  clues?: string[]
  fix: boolean
  onFinding: (finding: Finding) => void
}

/** A file, or a selection in one. */
export interface ContextRef {
  path: string
  startLine?: number
  endLine?: number
}

export interface PlanInput {
  request: string
  /** `text` is the whole file; the agent cuts out the selection. */
  context: (ContextRef & { text: string })[]
  files: string[]
  /** The project's AGENTS.md. */
  guidance?: string
  /** Existing tests that this task may edit. */
  openedTests?: string[]
}

export interface WorkInput {
  request: string
  plan: Plan | null
  context: ContextRef[]
  /** Existing tests that this task may edit. */
  openedTests: string[]
  /** Keep everything as one change, at the end. */
  oneChange: boolean
  history?: Json
  /** Why the open edits are not what was asked for, or null. While it objects, they are not kept. */
  objection?: () => Promise<string | null>
  onFinding: (finding: Finding) => void
}

export interface Question {
  question: string
  history: { role: 'user' | 'assistant'; text: string }[]
  change: Change
  policy: Policy
  diff: string
}

export interface Estimate {
  /** The files that would be sent. */
  files: string[]
  cachedFiles: number
  tokens: number
}

/** One agent serves one run, and its budget covers all that it is asked. */
export interface Agent {
  /** The name of the model that it starts with. */
  readonly model: string
  review(editSession: EditSession, input: ReviewInput): Promise<Outcome>
  /** With a workspace, it reads the code first. */
  plan(input: PlanInput, reading?: Pick<EditSession, 'workspace' | 'note'>): Promise<Plan>
  work(editSession: EditSession, input: WorkInput): Promise<Outcome>
  /** The model reads it before its next reply. */
  steer(text: string): void
  answer(question: Question): Promise<string>
  usage(): Usage
  /** Sends nothing to the endpoint. */
  estimateReview(files: SourceFile[]): Promise<Estimate>
}
