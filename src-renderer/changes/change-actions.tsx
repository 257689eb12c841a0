import {
  Check,
  Copy,
  Download,
  Ellipsis,
  MessageSquare,
  MessageSquareWarning,
  ScrollText,
  Signature,
  Undo2,
  X,
} from 'lucide-react'
import { useState } from 'react'
import type { Change, ChangeAction } from '../../src-main/core/change.ts'
import { call, refresh } from '../bridge/call.ts'
import { copyText, saveText } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { shortHash } from '../components/format.ts'
import { Menu, MenuItem, MenuLine } from '../components/menu.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { showAudit } from '../shell/navigation.ts'
import { useLiveRuns } from '../shell/runs.ts'
import { ApplyDialog } from './apply-dialog.tsx'
import { applyChanges, isOpen, pinned, undoChange, useDraftRefusal } from './store.ts'
import { type Vote, VoteDialog } from './vote-dialog.tsx'

function Exports({ change: { id, digest } }: { change: Change }) {
  const exported = (format: 'patch' | 'markdown') => call('change.export', { id, format })
  return (
    <>
      <MenuItem
        icon={Download}
        detail="For git am, with its digest"
        onSelect={async () => saveText(`${shortHash(id)}.patch`, await exported('patch'))}
      >
        Export as a patch…
      </MenuItem>
      <MenuItem
        icon={Download}
        detail="For a pull request, with proof and approvals"
        onSelect={async () => saveText(`${shortHash(id)}.md`, await exported('markdown'))}
      >
        Export as Markdown…
      </MenuItem>
      <MenuItem icon={Copy} onSelect={async () => copyText(await exported('markdown'), 'the Markdown')}>
        Copy as Markdown
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => copyText(id, 'the id')}>
        Copy the id
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => copyText(digest, 'the digest')}>
        Copy the digest
      </MenuItem>
      <MenuItem icon={ScrollText} onSelect={() => showAudit({ changeId: id })}>
        Show in the audit log
      </MenuItem>
    </>
  )
}

interface ChangeActionsProps {
  change: Change
  /** An earlier revision is on show, so nothing may be decided. */
  outdated: boolean
  /** Moves on to the next change. */
  onAdvance: () => void
}

export function ChangeActions({ change, outdated, onAdvance }: ChangeActionsProps) {
  // A dialog acts on the change as it was when the dialog opened, and the gate refuses if it has moved on.
  const [asking, setAsking] = useState<{
    what: Vote | 'apply' | 'skip' | 'undo'
    change: Change
    advance: boolean
  } | null>(null)
  const ask = (what: NonNullable<typeof asking>['what'], advance = false) =>
    setAsking({ what, change, advance })
  const close = () => setAsking(null)
  const done = () => {
    if (asking?.advance) onAdvance()
  }
  const writing = useLiveRuns(({ runs }) => runs.some(({ id }) => id === change.runId))

  const draftRefusal = useDraftRefusal([change])

  function refusalOf(action: ChangeAction) {
    if (change.refusals[action]) return change.refusals[action]
    if (outdated) return `You are looking at an earlier revision. Show revision ${change.revision} first.`
    if (draftRefusal) return draftRefusal
    return writing ? 'Its run is still going. Wait for it to end, or cancel it.' : null
  }

  async function apply(advance: boolean) {
    // A warning's rationale, and anything that can't be undone, is shown first.
    if (change.decision.mode === 'warning' || change.commands.length > 0) return ask('apply', advance)
    await applyChanges([change])
    if (advance) onAdvance()
  }

  const pending = change.status === 'pending'
  useCommand('accept', async () => {
    const refusal = refusalOf(pending ? 'approve' : 'apply')
    if (refusal) return toast(refusal, 'warn')
    if (!pending) return apply(true)
    await call('change.approve', pinned(change)).finally(refresh)
    toast(`Approved: ${change.title}`)
    onAdvance()
  })
  useCommand('reject', () => {
    const refusal = refusalOf('reject')
    return refusal ? toast(refusal, 'warn') : ask('reject', true)
  })

  return (
    <div className="row">
      {isOpen(change) && (
        <>
          <Button variant="quiet" refusal={refusalOf('skip')} onClick={() => ask('skip', true)}>
            Skip
          </Button>
          {pending && (
            <Button
              variant="primary"
              icon={Signature}
              command="accept"
              refusal={refusalOf('approve')}
              onClick={() => ask('approve')}
            >
              Approve
            </Button>
          )}
          <Button
            variant={change.status === 'approved' ? 'primary' : 'plain'}
            icon={Check}
            command="accept"
            refusal={refusalOf('apply')}
            onClick={() => apply(false)}
          >
            Apply
          </Button>
        </>
      )}
      {change.status === 'applied' && (
        <Button icon={Undo2} refusal={change.refusals.undo} onClick={() => ask('undo')}>
          Undo
        </Button>
      )}
      <Menu trigger={<Button icon={Ellipsis} label="More actions" />}>
        {isOpen(change) && (
          <>
            {change.author.engine === 'agent' && (
              <MenuItem icon={MessageSquare} refusal={refusalOf('revise')} onSelect={() => ask('reply')}>
                Reply to the agent…
              </MenuItem>
            )}
            <MenuItem
              icon={MessageSquareWarning}
              refusal={refusalOf('request_changes')}
              onSelect={() => ask('request_changes')}
            >
              Request changes…
            </MenuItem>
            <MenuItem icon={X} refusal={refusalOf('reject')} onSelect={() => ask('reject')}>
              Reject…
            </MenuItem>
            <MenuLine />
          </>
        )}
        <Exports change={change} />
      </Menu>
      {asking?.what === 'apply' ? (
        <ApplyDialog changes={[asking.change]} onApplied={done} onClose={close} />
      ) : asking?.what === 'skip' ? (
        <FormDialog
          title="Skip this change?"
          description="It moves to History, and can no longer be applied."
          submit="Skip"
          onSubmit={() => call('change.skip', pinned(asking.change)).then(done)}
          onClose={close}
        />
      ) : asking?.what === 'undo' ? (
        <FormDialog
          title="Undo this change?"
          description="Its files go back to the bytes they had, and so do those of any change that was applied together with it. Edits that you made since are kept."
          submit="Undo"
          onSubmit={() => undoChange(change.id)}
          onClose={close}
        >
          {change.commands.length > 0 && (
            <Callout tone="warn">What its commands did can’t be undone.</Callout>
          )}
        </FormDialog>
      ) : (
        asking && <VoteDialog vote={asking.what} change={asking.change} onDone={done} onClose={close} />
      )}
    </div>
  )
}
