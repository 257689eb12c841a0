import { Copy, X } from 'lucide-react'
import type { AuditEvent } from '../../src-main/core/audit/audit-event.ts'
import { copyText } from '../bridge/use-action.ts'
import { Section } from '../changes/section.tsx'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Fact, Facts } from '../components/facts.tsx'
import { shortHash } from '../components/format.ts'
import { roleNames } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { showAudit, showChange } from '../shell/navigation.ts'
import { stepOf, toneOf } from './steps.tsx'
import { useArchive } from './store.ts'

const doorNames: Record<AuditEvent['door'], string> = {
  desktop: 'The app',
  cli: 'The command line',
  editor: 'An editor',
  http: 'HTTP',
  mcp: 'MCP',
}

interface EventDetailProps {
  event: AuditEvent
  /** The actor's. */
  name: string
  project: string | null
  onClose: () => void
}

export function EventDetail({ event, name, project, onClose }: EventDetailProps) {
  const { seq, at, action, summary, actor, role, identity, door, changeId, runId, data } = event
  const archive = useArchive()
  const step = stepOf(event)
  return (
    <aside className="event-detail fill" aria-label="Event">
      <div className="toolbar">
        <h2>Event {seq}</h2>
        <Badge label={action} tone={toneOf(event)} />
        <span className="grow" />
        <Button
          variant="quiet"
          size="small"
          icon={Copy}
          label="Copy as JSON"
          onClick={() => copyText(JSON.stringify(event, null, 2), 'the event')}
        />
        <Button variant="quiet" size="small" icon={X} label="Close the event" onClick={onClose} />
      </div>
      <div className="scroll" tabIndex={0}>
        <div className="decision-section">
          <strong className="prose">{summary}</strong>
          {step && <div className="muted small">{step}</div>}
        </div>
        <div className="decision-section">
          <Facts narrow>
            <Fact label="When" note={at}>
              {new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })}
            </Fact>
            <Fact label="Actor" note={name === actor ? undefined : actor}>
              {name} ({roleNames[role]}) {identity === 'demo' && <Badge label="Demo identity" tone="warn" />}
            </Fact>
            <Fact label="Through">{doorNames[door]}</Fact>
            {project && <Fact label="Project">{project}</Fact>}
            {changeId && (
              <Fact label="Change">
                <code>{shortHash(changeId)}</code> ·{' '}
                <Link onClick={() => showAudit({ changeId })}>Timeline</Link>
                {!archive && (
                  <>
                    {' · '}
                    <Link onClick={() => showChange(changeId)}>Open</Link>
                  </>
                )}
              </Fact>
            )}
            {runId && (
              <Fact label="Run">
                <code>{shortHash(runId)}</code> · <Link onClick={() => showAudit({ runId })}>Its events</Link>
              </Fact>
            )}
          </Facts>
        </div>
        <Section title="In the chain">
          <Facts narrow>
            <Fact label="Hash">
              <code className="hash">{event.hash}</code>
            </Fact>
            <Fact label="Follows">
              <code className="hash">{event.previous}</code>
            </Fact>
          </Facts>
        </Section>
        {Object.keys(data).length > 0 && (
          <Section title="Data">
            <pre className="output">{JSON.stringify(data, null, 2)}</pre>
          </Section>
        )}
      </div>
    </aside>
  )
}
