import type { Change } from '../../src-main/core/change.ts'
import type { Verdict } from '../../src-main/core/evidence.ts'
import {
  placeText,
  strengthLines,
  strengthSentences,
  type WeakSpot,
  type WeakSpotKind,
} from '../../src-main/core/strength.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { number } from '../components/format.ts'
import type { Tone } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { openDock } from '../dock/store.ts'
import { useAgentRefusal } from '../review/start.ts'
import type { OnPlace } from './decision-details.tsx'
import { isOpen } from './store.ts'

const looks: Record<WeakSpotKind, [Tone, string]> = {
  shortcut: ['bad', 'gets past the checks without doing the work'],
  culprit: ['bad', 'enough to make it fail'],
  'not-run': ['warn', 'no passing test runs these lines'],
  unnoticed: ['warn', 'faults that no test would catch'],
  unmeasured: ['neutral', 'coverage is not known'],
}

function WriteTest({ change: { id, digest }, survivor }: { change: Change; survivor: number }) {
  const refusal = useAgentRefusal()
  async function write() {
    await call('run.writeTest', { changeId: id, digest, survivor })
    openDock('activity')
  }
  return (
    <Button size="small" refusal={refusal} onClick={write}>
      Write the missing test
    </Button>
  )
}

/** What the tests did not see. */
export function Strength({
  change,
  verdict,
  onPlace,
}: {
  change: Change
  verdict: Verdict
  onPlace: OnPlace
}) {
  const sentences = strengthSentences(verdict)
  const row = (spot: WeakSpot, index: number) => (
    <div key={index} className="test-name weak-spot">
      <Link className="mono" onClick={() => onPlace({ path: spot.path, line: spot.lines?.from })}>
        {placeText(spot)}
      </Link>
      {spot.detail && <p>{spot.detail}</p>}
      {spot.kind === 'unnoticed' && (isOpen(change) || change.status === 'applied') && (
        <WriteTest change={change} survivor={index + 1} />
      )}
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
