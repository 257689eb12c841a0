import { X } from 'lucide-react'
import { useState } from 'react'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { ago } from '../components/format.ts'
import { statusLabels } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { showChange } from '../shell/navigation.ts'
import { useIdentity, useSession } from '../shell/session.ts'

/** The actor's changes that someone else has rejected, each until it is dismissed. */
export function Rejections() {
  const me = useSession((session) => session.me?.actor.id)
  const key = `rejections seen by ${useIdentity()}`
  const [seen, setSeen] = useState(() => localStorage.getItem(key)?.split(' ') ?? [])
  const rejected = useQuery('change.list', { status: 'rejected', requestedByMe: true, limit: 100 }).data ?? []
  const news = rejected.flatMap((change) => {
    const vote = change.comments.findLast((comment) => comment.vote === 'reject')
    return vote && vote.actor !== me && !seen.includes(change.id) ? [{ change, vote }] : []
  })
  function dismiss(id: string) {
    localStorage.setItem(key, [...seen, id].join(' '))
    setSeen([...seen, id])
  }
  if (news.length === 0) return null
  return (
    <Card title="Rejected" description="You asked for these, and they will not be applied.">
      <div className="awaiting">
        <Few items={news.toSorted((a, b) => b.vote.at.localeCompare(a.vote.at))}>
          {({ change: { id, title, project }, vote: { actor, at, text } }) => (
            <div key={id} className="rejection">
              <button type="button" className="row" onClick={() => showChange(id)}>
                <span className="grow">
                  <span className="clip awaiting-title">{title}</span>
                  <span className="clip muted small">
                    {project?.name ?? 'No project'} · {actor}, {ago(at)}
                    {text && `: ${text}`}
                  </span>
                </span>
                <Badge {...statusLabels.rejected} />
              </button>
              <Button
                variant="quiet"
                size="small"
                icon={X}
                label={`Dismiss ${title}`}
                onClick={() => dismiss(id)}
              />
            </div>
          )}
        </Few>
      </div>
    </Card>
  )
}
