import type { Shortcut } from '../evidence.ts'
import type { PathRule } from './policy.ts'

export const modes = ['auto_approved', 'warning', 'approval_required', 'blocked'] as const
export type Mode = (typeof modes)[number]

export type GuardrailId =
  | 'protected_path'
  | 'destructive_command'
  | 'secret'
  | 'tests_touched'
  | 'blast_radius'
  | 'diff_size'
  | 'verification'
  | 'coverage'
  | 'shortcut'

/** The exact thing behind a result. It never holds a secret's value. */
export interface Hit {
  detail: string
  path?: string
  line?: number
  command?: string
}

export interface Guardrail {
  id: GuardrailId
  label: string
  passed: boolean
  summary: string
  hits: Hit[]
}

export interface Factor {
  id: string
  label: string
  points: number
  detail: string
}

export interface MatchedRule extends PathRule {
  paths: string[]
}

export interface Decision {
  mode: Mode
  score: number
  approvalsNeeded: number
  factors: Factor[]
  rationale: string[]
  matchedRules: MatchedRule[]
  guardrails: Guardrail[]
  policyVersion: number
  /** With a team server: what each side scored. The stricter result stands. */
  sides?: Record<'local' | 'server', { mode: Mode; score: number }>
}

/** What reading a revision's added lines and commands turned up. */
export interface Inspection {
  secrets: Hit[]
  destructive: Hit[]
  /** Source that patches the assertion library, detects the test runner or the like. */
  gaming: Hit[]
  /** Those that the text alone shows. The verdict has the ones that take a run. */
  shortcuts: Shortcut[]
}
