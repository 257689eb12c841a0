import type { Status } from '../core/change.ts'
import type { CheckOutcome, SandboxKind, TestCounts } from '../core/check.ts'
import type { Decision, Mode } from '../core/decisions/decision.ts'
import type { Proof } from '../core/evidence.ts'
import { count } from '../core/words.ts'

export const modeNames: Record<Mode, string> = {
  auto_approved: 'Auto-approved',
  warning: 'Warning',
  approval_required: 'Approval required',
  blocked: 'Blocked',
}

export const proofMeanings: Record<Proof, string> = {
  proven: 'Proven: a test that fails without this change passes with it',
  passing: 'Passing: nothing regressed, and no test proves the change',
  untested: 'Untested: no test ran, or none for some changed file',
  failing: 'Failing: a test or a check regressed or timed out, or a test vanished',
}

export const statusName = (status: Status): string => status.replace('_', ' ')

export const outcomeName = (outcome: CheckOutcome): string => outcome.replaceAll('_', ' ')

export const sandboxText = (sandbox: SandboxKind): string =>
  sandbox === 'none' ? 'with no sandbox' : `in ${sandbox}`

export const timeOf = (iso: string): string => iso.slice(0, 19).replace('T', ' ')

export function testCountsText(tests: TestCounts | null): string {
  if (!tests) return 'not run'
  const parts = [`${tests.passed} passed`, `${tests.failed} failed`]
  if (tests.skipped > 0) parts.push(`${tests.skipped} skipped`)
  if (tests.loadErrors > 0) parts.push(count(tests.loadErrors, 'load error'))
  return parts.join(', ')
}

export function decisionText({ mode, score, approvalsNeeded, policyVersion }: Decision): string {
  const needs = approvalsNeeded > 0 ? `, needs ${count(approvalsNeeded, 'approval')}` : ''
  const policy = policyVersion === 0 ? 'the built-in policy' : `policy version ${policyVersion}`
  return `${modeNames[mode]}: risk score ${score} of 100${needs}, under ${policy}`
}

export const spelledOut = (character: string): string =>
  `‹U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}›`

/** Spells out the characters that would drive a terminal, or hide or reorder what a reader sees. */
export const visible = (text: string): string =>
  text.replaceAll(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\u200B\u2028\u2029\uFEFF]/gu, spelledOut)
