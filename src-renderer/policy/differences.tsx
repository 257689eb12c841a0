import type { ReactNode } from 'react'
import { demands, type PathRule, type Policy } from '../../src-main/core/decisions/policy.ts'
import { Few } from '../components/few.tsx'
import { demandLabels, thresholdLabels, thresholds } from './store.ts'

interface Difference {
  subject: ReactNode
  before: string
  after: string
}

const yesOrNo = (value: boolean) => (value ? 'yes' : 'no')

function ruleDifferences(before: PathRule[], after: PathRule[]): Difference[] {
  const [was, is] = [Map.groupBy(before, ({ glob }) => glob), Map.groupBy(after, ({ glob }) => glob)]
  const say = (part: 'effect' | 'reason', rules: PathRule[] = []) =>
    rules.map((rule) => rule[part]).join(', ')
  return [...new Set([...is.keys(), ...was.keys()])].map((glob) => {
    const part = say('effect', was.get(glob)) === say('effect', is.get(glob)) ? 'reason' : 'effect'
    const none = part === 'effect' ? 'no rule' : 'no reason'
    return {
      subject: <code>{glob}</code>,
      before: say(part, was.get(glob)) || none,
      after: say(part, is.get(glob)) || none,
    }
  })
}

function differences(before: Policy, after: Policy): Difference[] {
  return [
    ...thresholds.map((name) => ({
      subject: thresholdLabels[name],
      before: String(before[name]),
      after: String(after[name]),
    })),
    {
      subject: 'Requesters may approve',
      before: yesOrNo(before.requesterMayApprove),
      after: yesOrNo(after.requesterMayApprove),
    },
    ...demands.map((name) => ({
      subject: demandLabels[name].label,
      before: yesOrNo(before[name]),
      after: yesOrNo(after[name]),
    })),
    ...ruleDifferences(before.pathRules, after.pathRules),
  ].filter((difference) => difference.before !== difference.after)
}

export function Differences({ before, after }: { before: Policy; after: Policy }) {
  const found = differences(before, after)
  if (found.length === 0) return <p className="muted">Its rules are the same as those in force.</p>
  return (
    <div>
      <Few items={found} first={6}>
        {(difference, index) => (
          <p key={index} className="difference">
            <span>{difference.subject}</span>
            <span>
              <span className="muted">{difference.before} → </span>
              <strong>{difference.after}</strong>
            </span>
          </p>
        )}
      </Few>
    </div>
  )
}
