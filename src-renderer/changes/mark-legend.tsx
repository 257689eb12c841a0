import './line-marks.css'
import { type LineMark, markNames } from '../../src-main/core/line-marks.ts'
import { number } from '../components/format.ts'

/** What the marks beside a file's changed lines mean, and how many there are of each. */
export function MarkLegend({ marks }: { marks: readonly LineMark[] }) {
  const byState = Map.groupBy(marks, ({ state }) => state)
  const states = (Object.keys(markNames) as LineMark['state'][]).filter((state) => byState.has(state))
  if (states.length === 0) return null
  return (
    <ul className="mark-legend row wrap muted small" aria-label="Changed lines">
      {states.map((state) => (
        <li key={state} className="row">
          <span className={`line-mark is-${state}`} />
          {markNames[state]}: {number(byState.get(state)!.length)}
        </li>
      ))}
    </ul>
  )
}
