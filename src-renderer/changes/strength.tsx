import type { Verdict } from '../../src-main/core/evidence.ts'
import {
  placeText,
  strengthLines,
  strengthSentences,
  type WeakSpot,
  type WeakSpotKind,
} from '../../src-main/core/strength.ts'
import { Few } from '../components/few.tsx'
import { number } from '../components/format.ts'
import type { Tone } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import type { OnPlace } from './decision-details.tsx'

const looks: Record<WeakSpotKind, [Tone, string]> = {
  shortcut: ['bad', 'gets past the checks without doing the work'],
  culprit: ['bad', 'enough to make it fail'],
  'not-run': ['warn', 'no passing test runs these lines'],
  unnoticed: ['warn', 'faults that no test would catch'],
  unmeasured: ['neutral', 'coverage is not known'],
}

/** What the tests did not see. */
export function Strength({ verdict, onPlace }: { verdict: Verdict; onPlace: OnPlace }) {
  const sentences = strengthSentences(verdict)
  const row = (spot: WeakSpot, index: number) => (
    <div key={index} className="test-name weak-spot">
      <Link className="mono" onClick={() => onPlace({ path: spot.path, line: spot.lines?.from })}>
        {placeText(spot)}
      </Link>
      {spot.detail && <p>{spot.detail}</p>}
    </div>
  )
  return (
    <>
      {sentences.length > 0 && <p className="muted small">{sentences.join(' ')}</p>}
      {strengthLines(verdict).map(({ kind, label, spots }) => (
        <div key={kind} className="hit small" data-tone={looks[kind][0]} role="group" aria-label={label}>
          <h4>
            <span className="toned">
              {label} ({number(spots.length)})
            </span>{' '}
            <span className="muted meaning">{looks[kind][1]}</span>
          </h4>
          <Few items={spots} first={3}>
            {row}
          </Few>
        </div>
      ))}
    </>
  )
}
