import type { Change, Engine } from './change.ts'
import type { CheckOutcome, LoadError, SandboxKind, TestCounts } from './check.ts'
import type { Decision } from './decisions/decision.ts'
import type { Finding } from './finding.ts'
import type { Plan, Usage } from './model.ts'
import type { Attempt, Question } from './outside-agent.ts'
import type { LeftOut } from './project.ts'
import type { Regression } from './regression.ts'

export type RunEnd = 'done' | 'cancelled' | 'over_budget' | 'stuck' | 'failed'

type Phase = 'scan' | 'analysis' | 'baseline' | 'lint' | 'repair' | 'plan' | 'agent' | 'prove'

export interface Progress {
  phase: Phase
  label: string
  done?: number
  total?: number
  /** How long this step should take, from the measured baseline. */
  estimateMs?: number
}

/** One line of a run's timeline. */
export interface Activity {
  at: string
  kind: 'step' | 'model' | 'tool' | 'check' | 'change' | 'escalation' | 'user'
  outcome: 'ok' | 'refused' | 'failed'
  text: string
  detail?: string
}

/** Something that limited a run, with its cause and the next step. */
export interface Notice {
  code:
    | 'empty_folder'
    | 'no_tests'
    | 'no_model'
    | 'model_failed'
    | 'key_withheld'
    | 'untrusted'
    | 'no_sandbox'
    | 'missing_dependencies'
    | 'environment_not_ready'
    | 'baseline_timed_out'
    | 'baseline_broken'
    | 'tests_set_aside'
    | 'repair_found_nothing'
    | 'large_folder'
    | 'not_applied'
  message: string
}

/** The tests before any change. */
export interface TestOutline {
  command: string
  outcome: CheckOutcome
  sandbox: SandboxKind
  /** Test ids. */
  failing: string[]
  /** Why the first of them fail, masked and cut short. A stored run may lack this and `loadErrors`. */
  failures?: { id: string; message: string }[]
  loadErrors?: LoadError[]
}

export interface Run {
  id: string
  kind: 'review' | 'task'
  project: { id: string; name: string; path: string }
  requester: string
  /** What a task was asked to do. */
  request: string | null
  /** For a reply: the change that it is about, which is in `changes` only once it has a new revision. */
  repliesTo?: string
  startedAt: string
  endedAt: string | null
  /** null while it runs. */
  end: RunEnd | null
  progress: Progress | null
  summary: string
  notices: Notice[]
  findings: Finding[]
  changes: Change[]
  /**
   * `after` is with all of the run's changes that still stand. A side is null when no test ran on it, and
   * `outdated` says that they did, before a change was edited or dropped.
   */
  tests: { before: TestCounts | null; after: TestCounts | null; outdated?: true }
  testCheck: TestOutline | null
  /** Where failing tests began to fail. */
  regressions?: Regression[]
  /** What looked at the project, in plain words, such as "oxlint on 12 files". */
  checked: string[]
  engines: Engine[]
  filesScanned: number
  leftOut: LeftOut[]
  model: { name: string; host: string } | null
  usage: Usage
  /** What was sent to the model and got no answer. Its tokens are estimated, and `usage` includes them. */
  unanswered?: { tokens: number; files: string[] } | null
  plan: (Plan & { decision: Decision }) | null
  /** A task started with `confirmPlan` waits here until it is told to go on. */
  awaitingPlanConfirmation: boolean
  /** What outside agents made of a task, the best proved first. Their changes are alternatives. */
  attempts?: Attempt[]
  /** What an outside agent waits for permission to do. */
  questions?: Question[]
}

export type RunSummary = Pick<Run, 'id' | 'kind' | 'request' | 'startedAt' | 'end' | 'summary' | 'usage'>

/** Anyone who may start runs may cancel one. Only its requester confirms its plan, answers its agent and steers it. */
export const whyNotDirect = ({ requester }: Pick<Run, 'requester'>, actorId: string | undefined) =>
  requester === actorId ? null : `Only ${requester}, who started this run, may direct it.`
