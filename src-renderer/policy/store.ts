import { type Demand, demands, type PathRule, type Policy } from '../../src-main/core/decisions/policy.ts'
import { useDraft } from '../shell/drafts.ts'

/** A project's id, or null for the default of every project. */
export type Scope = string | null

export const thresholdLabels = {
  autoApproveBelow: 'Auto-approve below',
  approvalFrom: 'One approval from',
  dualApprovalFrom: 'Two approvals from',
  maxFiles: 'Most files',
  maxChangedLines: 'Most changed lines',
}
export type Threshold = keyof typeof thresholdLabels
export const thresholds = Object.keys(thresholdLabels) as Threshold[]

export const demandLabels: Record<Demand, { label: string; hint: string }> = {
  requireProof: { label: 'Require proof', hint: 'A test must fail without the change.' },
  requireCoverage: {
    label: 'Require coverage',
    hint: 'A passing test must run every changed line, whoever wrote it.',
  },
  requireMutantsCaught: {
    label: 'Require mutants to be caught',
    hint: 'Some test must notice each small fault put into it.',
  },
}

/** A policy as it stands in the form, where a number may be half typed. */
export interface Draft {
  /** The version that the edits began from. */
  version: number
  numbers: Record<Threshold, string>
  requesterMayApprove: boolean
  demands: Record<Demand, boolean>
  rules: (PathRule & { key: number })[]
}

export const usePolicyDraft = (scope: Scope) =>
  useDraft<Draft>(`policy ${scope ?? ''}`, 'Your edits to the policy are not saved.')

const eachThreshold = <Value>(valueOf: (name: Threshold) => Value) =>
  Object.fromEntries(thresholds.map((name) => [name, valueOf(name)])) as Record<Threshold, Value>

export const draftOf = ({ version, policy }: { version: number; policy: Policy }): Draft => ({
  version,
  numbers: eachThreshold((name) => String(policy[name])),
  requesterMayApprove: policy.requesterMayApprove,
  demands: Object.fromEntries(demands.map((name) => [name, policy[name]])) as Draft['demands'],
  rules: policy.pathRules.map((rule, key) => ({ ...rule, key })),
})

export const policyOf = ({ numbers, requesterMayApprove, demands, rules }: Draft): Policy => ({
  ...eachThreshold((name) => Number(numbers[name] || NaN)),
  requesterMayApprove,
  ...demands,
  pathRules: rules.map(({ glob, effect, reason }) => ({ glob, effect, reason })),
})

export const policyJson = (policy: Policy): string => `${JSON.stringify(policy, null, 2)}\n`
