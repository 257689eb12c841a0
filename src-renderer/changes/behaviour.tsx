import {
  behaviourSentence,
  callText,
  changeText,
  describeNotCompared,
  testedText,
} from '../../src-main/core/behaviour.ts'
import type { Change } from '../../src-main/core/change.ts'
import type { Difference, Verdict } from '../../src-main/core/evidence.ts'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { number } from '../components/format.ts'
import { Link } from '../components/link.tsx'
import { toast } from '../components/toasts.tsx'
import { useRefusal } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'
import type { OnPlace } from './decision-details.tsx'
import { folderFor, isOpen } from './store.ts'

const canBeKept = ({ call, tested }: Difference) =>
  !tested && call?.arguments !== undefined && (call.returns ?? call.throws) !== undefined

function KeepTest({ change: { id, digest }, difference }: { change: Change; difference: number }) {
  const refusal = useRefusal('run')
  async function keep() {
    const kept = await slowCall('change.keepTest', { id, digest, difference })
    toast(
      kept.id === id
        ? 'The test was added, as a new revision.'
        : `Proposed: ${kept.title}. It is under Changes.`,
    )
  }
  return (
    <Button size="small" refusal={refusal} onClick={keep}>
      Keep as a test
    </Button>
  )
}

function CompareMore({ change }: { change: Change }) {
  const refusal = useRefusal('run')
  const compare = () => slowCall('behaviour.compare', { id: change.id, path: folderFor(change) })
  return (
    <Button size="small" variant="quiet" refusal={refusal} onClick={compare}>
      Try more inputs
    </Button>
  )
}

interface BehaviourProps {
  change: Change
  verdict: Verdict
  onPlace: OnPlace
}

/** The inputs on which the old and the new code differ. */
export function Behaviour({ change, verdict, onPlace }: BehaviourProps) {
  const sentence = behaviourSentence(verdict)
  if (!verdict.behaviour || !sentence) return null
  const { differences, notCompared } = verdict.behaviour
  const canGain = isOpen(change) || change.status === 'applied'
  const row = (difference: Difference, index: number) => (
    <div key={index} className="test-name weak-spot">
      <Link className="mono" onClick={() => onPlace(difference.standsFor[0] ?? difference)}>
        {callText(difference)}
      </Link>
      <p className="mono">{changeText(difference)}</p>
      <p className="muted">{testedText(difference)}</p>
      {canGain && canBeKept(difference) && <KeepTest change={change} difference={index + 1} />}
    </div>
  )
  return (
    <div
      className="hit small"
      data-tone={differences.length > 0 ? 'warn' : 'neutral'}
      role="group"
      aria-label="Behaviour"
    >
      <h4>
        <span className="toned">Behaviour</span> <span className="muted meaning">{sentence}</span>
      </h4>
      <Few items={differences} first={3}>
        {row}
      </Few>
      {notCompared.length > 0 && (
        <details>
          <summary className="muted">Not compared ({number(notCompared.length)})</summary>
          <Few items={notCompared}>{(each, index) => <p key={index}>{describeNotCompared(each)}</p>}</Few>
        </details>
      )}
      {isOpen(change) && <CompareMore change={change} />}
    </div>
  )
}
