import { CircleCheck, Undo2, X } from 'lucide-react'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { undoChange, useChanges } from './store.ts'

export function UndoStrip() {
  const last = useChanges((changes) => changes.lastApplied)
  // Work in place was only recorded, so there are no files to put back.
  const applied = last?.filter(({ work }) => !work)
  const first = useQuery('change.show', applied?.[0] ? { id: applied[0].id } : null).data
  if (!applied || first?.status !== 'applied') return null
  return (
    <section className="undo-strip" aria-label="Last apply">
      <CircleCheck className="toned" data-tone="good" />
      <output className="grow clip">
        Applied {applied.length === 1 ? `“${first.title}”` : `${applied.length} changes`} to{' '}
        {first.project?.name}.
        {applied.some(({ commands }) => commands.length > 0) &&
          ' Undo restores files only: commands can’t be undone.'}
      </output>
      <Button size="small" icon={Undo2} refusal={first.refusals.undo} onClick={() => undoChange(first.id)}>
        Undo
      </Button>
      <Button
        variant="quiet"
        size="small"
        icon={X}
        label="Dismiss"
        onClick={() => useChanges.setState({ lastApplied: null })}
      />
    </section>
  )
}
