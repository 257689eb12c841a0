import { Inbox } from 'lucide-react'
import type { Change } from '../../src-main/core/change.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { ago, number } from '../components/format.ts'
import { type Label, proofLabels } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { goTo, showChange } from '../shell/navigation.ts'
import { useProject, useRefusal } from '../shell/session.ts'
import { StartButton } from '../shell/start-button.tsx'
import { hasWork, useWork } from '../work/choices.ts'

const SHOWN = 5

function nextStep({ stale, status }: Change): Label {
  if (stale !== null || status === 'changes_requested') return { label: 'To revise', tone: 'warn' }
  return status === 'pending' ? { label: 'To approve', tone: 'sign' } : { label: 'To apply', tone: 'accent' }
}

const Row = ({ change }: { change: Change }) => (
  <li>
    <button type="button" className="row" onClick={() => showChange(change.id)}>
      <span className="grow">
        <span className="clip awaiting-title">{change.title}</span>
        <span className="clip muted small">
          {change.project?.name ?? 'No project'} · {change.requester} · {ago(change.createdAt)} · risk{' '}
          {change.decision.score}
        </span>
      </span>
      <Badge {...proofLabels[change.proof]} />
      <Badge {...nextStep(change)} />
    </button>
  </li>
)

function Nothing() {
  const refusal = useRefusal('run')
  const offeredAbove = hasWork(useWork(useProject()).data)
  return (
    <Empty icon={Inbox} title="Nothing awaits you" action={!refusal && !offeredAbove && <StartButton />}>
      {refusal
        ? 'Your role reads and exports, so no change waits for it.'
        : 'Changes that you can approve, apply or revise will be listed here.'}
    </Empty>
  )
}

export function Awaiting() {
  const awaiting = useQuery('change.list', { awaitingMe: true })
  const total = awaiting.data?.length ?? 0
  const all = (
    <Button onClick={() => goTo('changes')}>
      {total > SHOWN ? `See all ${number(total)}` : 'Go to Changes'}
    </Button>
  )
  return (
    <Card title="Awaiting you" description="From every project, oldest first." actions={total > 0 && all}>
      <Loaded query={awaiting}>
        {(changes) =>
          changes.length === 0 ? (
            <Nothing />
          ) : (
            <ul className="awaiting">
              {changes
                .slice(-SHOWN)
                .toReversed()
                .map((change) => (
                  <Row key={change.id} change={change} />
                ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  )
}
