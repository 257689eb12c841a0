import { CheckCheck } from 'lucide-react'
import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { Few } from '../components/few.tsx'
import { Checkbox } from '../components/fields.tsx'
import { count } from '../components/format.ts'
import { modeLabels, proofLabels } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { useLiveRuns } from '../shell/runs.ts'
import { useRefusal, useSession } from '../shell/session.ts'
import { useEditRefusal } from './edit.ts'
import { applyChanges, folderFor, isOpen, pinned } from './store.ts'

type Some = [Change, ...Change[]]

interface ApplyDialogProps {
  changes: Some
  /** Open changes that are not ready, and so are left out. */
  leftOut?: number
  overtaken?: string | null
  onApplied?: () => void
  onClose: () => void
}

function effectOf(changes: Some): string {
  const written = changes.filter(({ work }) => !work)
  if (written.length === 0) return 'The work is already in its folder, so no file is written.'
  const files = new Set(written.flatMap((change) => change.files.map(({ path }) => path)))
  const together = written.length > 1 ? ', all or nothing. They are proved together, and undone together' : ''
  const recorded = written.length < changes.length ? ' Work that was proved in place is only recorded.' : ''
  return `This writes ${count(files.size, 'file')} in ${changes[0].project?.name ?? 'the project'}${together}.${recorded}`
}

export function ApplyDialog({ changes: offered, leftOut = 0, onApplied, ...dialog }: ApplyDialogProps) {
  const [changes, setChanges] = useState(offered)
  function toggle(toggled: Change) {
    const [first, ...rest] = offered.filter((change) => changes.includes(change) !== (change === toggled))
    if (first) setChanges([first, ...rest])
  }
  const together = useQuery('gate.checkApply', { changes: changes.map(pinned) }, { on: 'never' })
  const destination = useQuery(
    'change.destination',
    { ids: changes.map(({ id }) => id), path: folderFor(changes[0]) },
    { on: 'refresh' },
  )
  const commands = changes.flatMap((change) => change.commands)
  const onlyRecords = changes.every(({ work }) => work)
  const what = changes.length > 1 ? `${changes.length} changes` : 'this change'
  return (
    <FormDialog
      title={onlyRecords ? `Record ${what} as applied?` : `Apply ${what}?`}
      description={effectOf(changes)}
      submit={onlyRecords ? 'Record' : commands.length > 0 ? 'Apply and run' : 'Apply'}
      refusal={together.error}
      onSubmit={() => applyChanges(changes).then(onApplied)}
      {...dialog}
    >
      <div className="stack tight">
        <Few items={offered} first={8}>
          {(change) => (
            <div key={change.id} className="row">
              <span className="grow clip">
                {offered.length > 1 ? (
                  <Checkbox
                    label={change.title}
                    checked={changes.includes(change)}
                    onChange={() => toggle(change)}
                  />
                ) : (
                  change.title
                )}
              </span>
              <Badge {...proofLabels[change.proof]} />
            </div>
          )}
        </Few>
      </div>
      {destination.data?.notes.map((note) => (
        <Callout key={note} tone="warn">
          {note}
        </Callout>
      ))}
      {together.data && together.data.mode !== 'auto_approved' && (
        <Callout tone={modeLabels[together.data.mode].tone}>
          <strong>
            {modeLabels[together.data.mode].label}, risk {together.data.score}.
          </strong>{' '}
          {together.data.rationale.join(' ')}
          {together.data.approvalsNeeded > 0 && ' Each change that needs approval has it.'}
        </Callout>
      )}
      {together.error && (
        <Callout tone="bad">
          {together.error}
          {changes.length > 1 && (
            <p className="small">
              Untick a change to leave it out. To approve one that needs no approval alone, use its ⋯ menu.
            </p>
          )}
        </Callout>
      )}
      {commands.length > 0 && (
        <>
          <Callout tone="warn">
            Then this runs in your folder, outside the sandbox. <strong>Commands can’t be undone.</strong>
          </Callout>
          <pre className="output">{commands.join('\n')}</pre>
        </>
      )}
      {leftOut > 0 && (
        <p className="muted small">
          {count(leftOut, 'other open change is', 'other open changes are')} not ready, and will be left out.
        </p>
      )}
    </FormDialog>
  )
}

/** Offers to apply those of `changes` that are ready. */
export function ApplyAll({ changes }: { changes: Change[] }) {
  const [chosen, setChosen] = useState<Some | null>(null)
  const roleRefusal = useRefusal('apply')
  const incident = useSession((session) => session.incident?.enabled)
  const running = useLiveRuns(({ runs }) => runs.some(({ id }) => changes.some(({ runId }) => runId === id)))
  const open = changes.filter(isOpen)
  const ready = open
    .filter(({ status, stale, bare }) => status === 'approved' && !stale && !bare)
    .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))
  const draftRefusal = useEditRefusal(ready)
  const refusal =
    roleRefusal ??
    draftRefusal ??
    (incident ? 'Incident mode is on, so nothing can be applied.' : null) ??
    (running ? 'The run is still making changes. Wait for it to end, or cancel it.' : null) ??
    (ready.length === 0 ? 'No change is ready to apply.' : null)
  const ask = () => setChosen(ready as Some)
  useCommand('applyAll', () => (refusal ? toast(refusal, 'warn') : ask()), open.length > 0)
  return (
    <>
      {open.length > 0 && (
        <div className="list-footer">
          <span className="grow muted small">
            {ready.length} of {open.length} ready
          </span>
          <Button variant="primary" icon={CheckCheck} command="applyAll" refusal={refusal} onClick={ask}>
            Apply all
          </Button>
        </div>
      )}
      {chosen && (
        <ApplyDialog
          changes={chosen}
          leftOut={Math.max(0, open.length - chosen.length)}
          onClose={() => setChosen(null)}
        />
      )}
    </>
  )
}
