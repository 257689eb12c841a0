import './changes.css'
import type { Change } from '../../src-main/core/change.ts'
import { Badge } from '../components/badge.tsx'
import { ago, count, fileName } from '../components/format.ts'
import { type Label, modeLabels, originOf, proofLabels, statusLabels } from '../components/labels.ts'
import { VirtualList } from '../components/virtual-list.tsx'
import { useProject } from '../shell/session.ts'
import { isOpen } from './store.ts'

/** What the change is waiting for, or how it ended. */
function standing(change: Change): Label {
  const { status, decision, approvals } = change
  if (isOpen(change) && change.stale) return { label: 'Stale', tone: 'warn' }
  if (status === 'pending')
    return { label: `Needs ${count(decision.approvalsNeeded - approvals.length, 'approval')}`, tone: 'sign' }
  return status === 'approved' && decision.approvalsNeeded === 0
    ? modeLabels[decision.mode]
    : statusLabels[status]
}

function Row({ change }: { change: Change }) {
  const { title, files, project, proof, updatedAt } = change
  const elsewhere = project?.id !== useProject()?.id
  return (
    <>
      <p className="row-title">{title}</p>
      <p className="clip muted small">
        {elsewhere && `${project?.name ?? 'No project'} · `}
        {files.length === 1 ? fileName(files[0]!.path) : count(files.length, 'file')} ·{' '}
        {change.author.engine === 'agent' && !change.work ? change.author.name : originOf(change)} ·{' '}
        {ago(updatedAt)}
      </p>
      <p className="row row-badges">
        <Badge {...standing(change)} />
        <Badge {...proofLabels[proof]} />
      </p>
    </>
  )
}

interface ChangeListProps {
  changes: Change[]
  selected: string | null
  groupOf?: (change: Change) => string
  onSelect: (id: string) => void
  onEnd?: () => void
}

export const ChangeList = ({ changes, onSelect, ...rest }: ChangeListProps) => (
  <VirtualList
    label="Changes"
    items={changes}
    keyOf={({ id }) => id}
    rowHeight={80}
    onSelect={({ id }) => onSelect(id)}
    {...rest}
  >
    {(change) => <Row change={change} />}
  </VirtualList>
)

/** The next open change after `id`, going round to the start. */
export function nextOpen(changes: Change[], id: string): Change | undefined {
  const position = changes.findIndex((change) => change.id === id)
  return [...changes.slice(position + 1), ...changes.slice(0, Math.max(0, position))].find(isOpen)
}
