import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { FormDialog } from '../components/dialog.tsx'
import { Callout } from '../components/states.tsx'
import { ApplyDialog } from './apply-dialog.tsx'
import { CommitDialog } from './commit-dialog.tsx'
import { isOpen, pinned, undoChange } from './store.ts'
import { type Vote, VoteDialog } from './vote-dialog.tsx'

export type Action = Vote | 'apply' | 'commit' | 'skip' | 'undo'

interface ActionDialogProps {
  action: Action
  change: Change
  overtaken: string | null
  onDone: () => void
  onClose: () => void
}

/** What someone who was asked about `seen` would have to know, now that the change is `now`. */
export function whatMoved(seen: Change, now: Change): string | null {
  const next = 'Close this, and read it as it is now.'
  if (now.digest !== seen.digest) return `Revision ${now.revision} has arrived since this opened. ${next}`
  if (now.proof !== seen.proof)
    return `Its proof has gone from ${seen.proof} to ${now.proof} since this opened. ${next}`
  return now.status !== seen.status && !isOpen(now) ? `It has been ${now.status} since this opened.` : null
}

/** Asks before something is done to a change. */
export function ActionDialog({ action, change, onDone, ...dialog }: ActionDialogProps) {
  if (action === 'apply') return <ApplyDialog changes={[change]} onApplied={onDone} {...dialog} />
  if (action === 'commit') return <CommitDialog change={change} {...dialog} />
  if (action === 'skip') {
    return (
      <FormDialog
        title="Skip this change?"
        description={`It moves to History, and can no longer be applied.${change.work ? ' Your files stay as they are.' : ''}`}
        submit="Skip"
        onSubmit={() => call('change.skip', pinned(change)).then(onDone)}
        {...dialog}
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
        {...dialog}
      >
        {change.commands.length > 0 && <Callout tone="warn">What its commands did can’t be undone.</Callout>}
      </FormDialog>
    )
  }
  return <VoteDialog vote={action} change={change} onDone={onDone} {...dialog} />
}
