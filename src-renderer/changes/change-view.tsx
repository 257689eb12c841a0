import './changes.css'
import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { ago, dateTime, shortHash } from '../components/format.ts'
import { Keys } from '../components/keys.tsx'
import { originOf, statusLabels } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { Split } from '../components/split.tsx'
import { Callout, Loaded } from '../components/states.tsx'
import { useCommand } from '../shell/commands.ts'
import { showChange } from '../shell/navigation.ts'
import { ChangeActions } from './change-actions.tsx'
import { CommandsNotice } from './commands-notice.tsx'
import { moveEdit, useEdit } from './edit.ts'
import { ProveButton } from './proof.tsx'
import type { RevisionProps, Viewed } from './revision-tools.tsx'
import { RevisionView } from './revision-view.tsx'
import { isOpen, openChat, useChanges } from './store.ts'
import { WhyPanel } from './why-panel.tsx'

function Byline({ change }: { change: Change }) {
  const { author, requester, createdAt, id, dependsOn, status, project, work } = change
  const unsigned = status === 'approved' && change.approvals.length === 0
  const engine = originOf(change)
  return (
    <p className="row wrap muted small">
      <Badge {...statusLabels[status]} {...(unsigned && { label: 'Needs no approval' })} />
      <span>
        {author.engine === 'agent' ? `${engine}: ${author.name}` : engine}
        {work && `, ${work.source === 'staged' ? 'staged, ' : ''}against ${work.base.name}`} · requested by{' '}
        {requester}
        {project && ` in ${project.name}`} · <time title={dateTime(createdAt)}>{ago(createdAt)}</time> ·{' '}
        <code>{shortHash(id)}</code>
      </span>
      {dependsOn.map((other) => (
        <Link key={other} onClick={() => showChange(other)}>
          builds on {shortHash(other)}
        </Link>
      ))}
    </p>
  )
}

/** Why a change was sent back or rejected is the first thing that its author needs. */
function Objection({ change: { status, comments } }: { change: Change }) {
  const vote = { changes_requested: 'request_changes', rejected: 'reject' }[status as string]
  const comment = comments.findLast((other) => other.vote === vote)
  if (!comment?.text) return null
  return (
    <Callout tone={statusLabels[status].tone}>
      <strong>
        {comment.actor} {status === 'rejected' ? 'rejected this' : 'asked for changes'}:
      </strong>
      <p className="subject-reason prose" tabIndex={0}>
        {comment.text}
      </p>
    </Callout>
  )
}

function Warnings({ change }: { change: Change }) {
  return (
    <>
      <Objection change={change} />
      {isOpen(change) && change.stale && (
        <Callout
          tone="warn"
          action={<ProveButton change={change}>{change.work ? 'Prove it again' : 'Refresh it'}</ProveButton>}
        >
          <strong>Stale.</strong> {change.stale}
        </Callout>
      )}
      {isOpen(change) && change.bare && (
        <Callout tone="warn" action={<ProveButton change={change}>Pick it up here</ProveButton>}>
          This patch came without its project, so only its own lines are shown and no test has run. Open its
          project, then pick it up.
        </Callout>
      )}
      {change.commands.length > 0 && <CommandsNotice change={change} />}
    </>
  )
}

function Outdated({ change, viewed, onView }: RevisionProps) {
  const draft = useEdit(change)
  const moves = isOpen(change) && draft.value !== undefined && draft.value.revision < change.revision
  const show = ({ revision }: Change) => onView({ revision, path: viewed.path })
  const actions = (
    <div className="row">
      <Button size="small" onClick={() => onView({ revision: change.revision, against: viewed.revision })}>
        What changed
      </Button>
      <Button size="small" onClick={() => (moves ? moveEdit(draft, change, show) : show(change))}>
        Show the latest
      </Button>
    </div>
  )
  return (
    <Callout tone="accent" action={actions}>
      This diff is revision {viewed.revision}. The decision and any vote belong to revision {change.revision}.
      {moves && ' Showing the latest takes your edit along.'}
    </Callout>
  )
}

function Shown({ change, onAdvance }: { change: Change; onAdvance: () => void }) {
  const edit = useEdit(change).value
  // A new revision never replaces the one being read, so nobody signs what they have not seen.
  const [viewed, setViewed] = useState<Viewed>({
    revision: edit?.revision ?? change.revision,
    path: edit?.files[0]?.path,
  })
  useCommand('ask', openChat)
  const whyShown = useChanges((changes) => changes.whyShown) || change.files.length === 0
  const outdated = viewed.revision < change.revision
  const why = (
    <WhyPanel change={change} onPlace={(place) => setViewed({ revision: change.revision, ...place })} />
  )
  return (
    <article className="fill" aria-label="Change">
      <header className="subject">
        <Link className="skip-link" onClick={openChat}>
          Skip to Ask <Keys command="ask" />
        </Link>
        <div className="subject-title">
          <h1 className="grow">{change.title}</h1>
          <ChangeActions change={change} outdated={outdated} onAdvance={onAdvance} />
        </div>
        <Byline change={change} />
        {change.reason && (
          <p className="subject-reason prose" tabIndex={0}>
            {change.reason}
          </p>
        )}
        <Warnings change={change} />
        {outdated && <Outdated change={change} viewed={viewed} onView={setViewed} />}
      </header>
      <Split name="the decision" side="right" size={340} minSize={250} aside={whyShown ? why : null}>
        <RevisionView change={change} viewed={viewed} onView={setViewed} />
      </Split>
    </article>
  )
}

/** A change with its diff, its decision and what can be done about it. */
export function ChangeView({
  id,
  listed,
  onAdvance,
}: {
  id: string
  listed?: Change
  onAdvance: () => void
}) {
  const query = useQuery('change.show', { id })
  return (
    <Loaded query={{ ...query, data: query.data ?? listed }}>
      {(change) => <Shown key={change.id} change={change} onAdvance={onAdvance} />}
    </Loaded>
  )
}
