import './decision.css'
import { Check, Circle, X } from 'lucide-react'
import type { ReactNode } from 'react'

export const Section = ({
  title,
  aside,
  children,
}: {
  title: string
  aside?: ReactNode
  children: ReactNode
}) => (
  <section className="decision-section" aria-label={title}>
    <header className="row">
      <h3 className="eyebrow grow">{title}</h3>
      {aside}
    </header>
    {children}
  </section>
)

const marks = {
  passed: { icon: Check, tone: 'good' },
  met: { icon: Check, tone: 'good' },
  failed: { icon: X, tone: 'bad' },
  'still needed': { icon: Circle, tone: 'sign' },
}

/** A row of a checklist. */
export function Checked({ state, children }: { state: keyof typeof marks; children: ReactNode }) {
  const { icon: Icon, tone } = marks[state]
  return (
    <li className="checked">
      <Icon className="toned" data-tone={tone} role="img" aria-label={state} />
      <div className="grow">{children}</div>
    </li>
  )
}
