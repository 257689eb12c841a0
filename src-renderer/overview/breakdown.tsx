import { number } from '../components/format.ts'
import type { Label } from '../components/labels.ts'
import { Card } from '../components/page.tsx'

interface BreakdownProps<Kind extends string> {
  title: string
  labels: Record<Kind, Label>
  counts: Record<Kind, number>
}

/** How a whole divides, as one bar and its key. */
export function Breakdown<Kind extends string>({ title, labels, counts }: BreakdownProps<Kind>) {
  const parts = (Object.keys(labels) as Kind[]).map((kind) => ({ ...labels[kind], amount: counts[kind] }))
  return (
    <Card title={title}>
      <div className="share-bar" aria-hidden>
        {parts
          .filter(({ amount }) => amount > 0)
          .map(({ label, tone, amount }) => (
            <span key={label} data-tone={tone} style={{ flexGrow: amount }} title={`${label}: ${amount}`} />
          ))}
      </div>
      <dl className="shares">
        {parts.map(({ label, tone, amount }) => (
          <div key={label} data-tone={tone} data-none={amount === 0}>
            <dt className="clip">{label}</dt>
            <dd>{number(amount)}</dd>
          </div>
        ))}
      </dl>
    </Card>
  )
}
