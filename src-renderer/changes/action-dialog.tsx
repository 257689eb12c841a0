import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { FormDialog } from '../components/dialog.tsx'
import { Callout } from '../components/states.tsx'
import { ApplyDialog } from './apply-dialog.tsx'
import { pinned, undoChange } from './store.ts'
import { type Vote, VoteDialog } from './vote-dialog.tsx'

export type Action = Vote | 'apply' | 'skip' | 'undo'

interface ActionDialogProps {
  action: Action
  change: Change
  onDone: () => void
  onClose: () => void
}

/** Asks before something is done to a change. */
export function ActionDialog({ action, change, onDone, onClose }: ActionDialogProps) {
  if (action === 'apply') return <ApplyDialog changes={[change]} onApplied={onDone} onClose={onClose} />
  if (action === 'skip') {
    return (
      <FormDialog
        title="Skip this change?"
        description={`It moves to History, and can no longer be applied.${change.work ? ' Your files stay as they are.' : ''}`}
        submit="Skip"
        onSubmit={() => call('change.skip', pinned(change)).then(onDone)}
        onClose={onClose}
      />
    )
  }
  if (action === 'undo') {
    return (
      <FormDialog
        title="Undo this change?"
        description={
          change.work
            ? 'Applying it wrote no file, so the log records the undo and your files stay as they are.'
            : 'Its files go back to the bytes they had, and so do those of any change that was applied together with it. Edits that you made since are kept.'
        }
        submit="Undo"
        onSubmit={() => undoChange(change.id)}
        onClose={onClose}
      >
        {change.commands.length > 0 && <Callout tone="warn">What its commands did can’t be undone.</Callout>}
      </FormDialog>
    )
  }
  return <VoteDialog vote={action} change={change} onDone={onDone} onClose={onClose} />
}
