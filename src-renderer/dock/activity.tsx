import { useVirtualizer } from '@tanstack/react-virtual'
import {
  ArrowUpFromLine,
  Dot,
  FlaskConical,
  GitPullRequestArrow,
  type LucideIcon,
  MessageSquare,
  Sparkles,
  Wrench,
} from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { Activity } from '../../src-main/core/run.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { clock } from '../components/format.ts'
import { Loaded } from '../components/states.tsx'

const icons: Record<Activity['kind'], LucideIcon> = {
  step: Dot,
  model: Sparkles,
  tool: Wrench,
  check: FlaskConical,
  change: GitPullRequestArrow,
  escalation: ArrowUpFromLine,
  user: MessageSquare,
}

function Line({ at, kind, outcome, text, detail }: Activity) {
  const Icon = icons[kind]
  const line = (
    <>
      <time className="mono muted">{clock(at)}</time>
      <Icon className="muted" aria-label={kind} />
      <span className="activity-text">{text}</span>
      {kind === 'escalation' && <Badge label="Escalated" tone="sign" />}
      {outcome === 'refused' && <Badge label="Refused" tone="warn" />}
      {outcome === 'failed' && <Badge label="Failed" tone="bad" />}
      {detail && <span className="grow clip muted">{detail.slice(0, 200)}</span>}
    </>
  )
  if (!detail) return <div className="activity-line">{line}</div>
  return (
    <details>
      <summary className="activity-line">{line}</summary>
      <pre className="output" tabIndex={0}>
        {detail}
      </pre>
    </details>
  )
}

function Lines({ lines }: { lines: Activity[] }) {
  const element = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => element.current,
    estimateSize: () => 24,
    overscan: 10,
  })
  useEffect(() => {
    if (following.current && lines.length > 0) virtualizer.scrollToIndex(lines.length - 1)
  }, [lines.length, virtualizer])
  return (
    <div
      ref={element}
      className="scroll activity"
      role="log"
      aria-label="Activity"
      aria-live="off"
      tabIndex={0}
      onScroll={({ currentTarget: list }) =>
        (following.current = list.scrollHeight - list.scrollTop - list.clientHeight < 60)
      }
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div key={index} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
            <Line {...lines[index]!} />
          </div>
        ))}
      </div>
    </div>
  )
}

export function Timeline({ runId }: { runId: string }) {
  const activity = useQuery('run.activity', { id: runId }, { on: 'activity' })
  return (
    <Loaded query={activity}>
      {(lines) =>
        lines.length > 0 ? (
          <Lines lines={lines} />
        ) : (
          <p className="dock-note muted">Each step appears here once it is done.</p>
        )
      }
    </Loaded>
  )
}
