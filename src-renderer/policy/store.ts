import { create } from 'zustand'
import type { PathRule, Policy } from '../../src-main/core/decisions/policy.ts'
import { useRefusal } from '../shell/session.ts'
import { setUnfinished } from '../shell/unfinished.ts'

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

/** A policy as it stands in the form, where a number may be half typed. */
export interface Draft {
  /** The version that the edits began from. */
  version: number
  numbers: Record<Threshold, string>
  requesterMayApprove: boolean
  rules: (PathRule & { key: number })[]
}

/** Unsaved edits, by scope. They survive a look at another pane. */
const useDrafts = create<{ drafts: Map<Scope, Draft | null> }>(() => ({ drafts: new Map() }))

useDrafts.subscribe(({ drafts }) => setUnfinished('policy', [...drafts.values()].some(Boolean)))

/** One who may not edit sees the policy in force, not what the last actor left unsaved. */
export function useDraft(scope: Scope): Draft | null {
  const draft = useDrafts(({ drafts }) => drafts.get(scope) ?? null)
  return useRefusal('edit_policy') ? null : draft
}

export const setDraft = (scope: Scope, draft: Draft | null) =>
  useDrafts.setState(({ drafts }) => ({ drafts: new Map(drafts).set(scope, draft) }))

const eachThreshold = <Value>(valueOf: (name: Threshold) => Value) =>
  Object.fromEntries(thresholds.map((name) => [name, valueOf(name)])) as Record<Threshold, Value>

export const draftOf = ({ version, policy }: { version: number; policy: Policy }): Draft => ({
  version,
  numbers: eachThreshold((name) => String(policy[name])),
  requesterMayApprove: policy.requesterMayApprove,
  rules: policy.pathRules.map((rule, key) => ({ ...rule, key })),
})

export const policyOf = ({ numbers, requesterMayApprove, rules }: Draft): Policy => ({
  ...eachThreshold((name) => Number(numbers[name] || NaN)),
  requesterMayApprove,
  pathRules: rules.map(({ glob, effect, reason }) => ({ glob, effect, reason })),
})

export const policyJson = (policy: Policy): string => `${JSON.stringify(policy, null, 2)}\n`
