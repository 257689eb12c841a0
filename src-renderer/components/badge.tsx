import './badge.css'
import type { Label } from './labels.ts'

export const Badge = ({ label, tone }: Label) => (
  <span className="badge" data-tone={tone}>
    {label}
  </span>
)

/** A verdict, as if stamped on the page. One to a view. */
export const Stamp = ({ label, tone }: Label) => (
  <span className="stamp" data-tone={tone}>
    {label}
  </span>
)

export const Count = ({ value }: { value: number }) => (
  <span className="count">{value > 999 ? '999+' : value}</span>
)

export const LineCounts = ({ added, removed }: { added: number; removed: number }) => (
  <span className="line-counts">
    <span className="toned" data-tone="good">
      +{added}
    </span>{' '}
    <span className="toned" data-tone="bad">
      −{removed}
    </span>
  </span>
)
