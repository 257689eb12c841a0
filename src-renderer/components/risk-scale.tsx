import './risk-scale.css'
import type { Policy } from '../../src-main/core/decisions/policy.ts'
import type { Tone } from './labels.ts'

type Thresholds = Pick<Policy, 'autoApproveBelow' | 'approvalFrom' | 'dualApprovalFrom'>

/** The range of scores, ruled at a policy's thresholds, with a needle at `score`. */
export function RiskScale({ policy, score, named }: { policy: Thresholds; score?: number; named?: boolean }) {
  const dualFrom = Math.max(policy.dualApprovalFrom, policy.approvalFrom)
  const bands: { from: number; to: number; tone: Tone; label: string }[] = [
    { from: 0, to: policy.autoApproveBelow, tone: 'good', label: 'Auto-approved' },
    { from: policy.autoApproveBelow, to: policy.approvalFrom, tone: 'warn', label: 'Warning' },
    { from: policy.approvalFrom, to: dualFrom, tone: 'sign', label: 'One approval' },
    { from: dualFrom, to: 100, tone: 'bad', label: 'Two approvals' },
  ]
  return (
    <div className="risk-scale">
      {bands
        .filter(({ from, to }) => to > from)
        .map(({ from, to, tone, label }) => (
          <span
            key={tone}
            data-tone={tone}
            style={{ width: `${to - from}%` }}
            title={`${label} from ${from}`}
          >
            {!named && <span className="offscreen">{label} from </span>}
            {from}
            {named && <span className="band-name clip">{label}</span>}
          </span>
        ))}
      {score !== undefined && <i style={{ left: `${score}%` }} />}
    </div>
  )
}
