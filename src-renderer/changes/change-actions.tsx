import {
  Check,
  Ellipsis,
  GitCommitHorizontal,
  MessageSquare,
  MessageSquareWarning,
  Signature,
  Undo2,
  X,
} from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { Change, ChangeAction } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { attempt, useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { Menu, MenuItem, MenuLine } from '../components/menu.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { useLiveRuns } from '../shell/runs.ts'
import { noteMoved, useMovesWith } from '../shell/second-press.ts'
import { useRefusal, useSession } from '../shell/session.ts'
import { type Action, ActionDialog, whatMoved } from './action-dialog.tsx'
import { ChangeExports } from './change-exports.tsx'
import { useEditRefusal } from './edit.ts'
import { applyChanges, isOpen, pinned } from './store.ts'
import { useComment } from './vote-dialog.tsx'

interface ChangeActionsProps {
  change: Change
  /** An earlier revision is on show, so nothing may be decided. */
  outdated: boolean
  /** Moves on to the next change. */
  onAdvance: () => void
}

/** Moves on once an action is done, unless the user has left the change meanwhile. */
function useMoveOn(onAdvance: () => void): () => void {
  const shown = useRef(false)
  useEffect(() => {
    shown.current = true
    return () => void (shown.current = false)
  }, [])
  return () => {
    if (!shown.current) return
    noteMoved()
    onAdvance()
  }
}

export function ChangeActions({ change, outdated, onAdvance }: ChangeActionsProps) {
  // A dialog acts on the change as it was when the dialog opened, and the gate too refuses if it has moved on.
  const [asking, setAsking] = useState<{ action: Action; change: Change; advance: boolean } | null>(null)
  const ask = (action: Action, advance = false) => setAsking({ action, change, advance })
  const writing = useLiveRuns(({ runs }) => runs.some(({ id }) => id === change.runId))
  const draftRefusal = useEditRefusal([change])
  const mine = useSession(({ me }) => change.revisions.some(({ editor }) => editor === me?.actor.id))
  const commented = useComment('approve', change).value !== undefined
  const roleRefusal = useRefusal('apply')
  const moveOn = useMoveOn(onAdvance)
  useMovesWith(`${change.digest} ${change.status} ${change.proof}`)

  function refusalOf(action: ChangeAction) {
    if (change.refusals[action]) return change.refusals[action]
    // An undo signs nothing, so what is on show does not matter.
    if (action === 'undo') return null
    if (outdated) return `You are looking at an earlier revision. Show revision ${change.revision} first.`
    if (draftRefusal) return draftRefusal
    return writing ? 'Its run is still going. Wait for it to end, or cancel it.' : null
  }

  async function apply(advance: boolean) {
    // A warning's rationale, and anything that can't be undone, is shown first.
    if (change.decision.mode === 'warning' || change.commands.length > 0) return ask('apply', advance)
    await applyChanges([change])
    if (advance) moveOn()
  }

  const pending = change.status === 'pending'
  const applied = change.status === 'applied'
  async function goAhead() {
    const refusal = refusalOf(pending ? 'approve' : 'apply')
    if (refusal) return toast(refusal, 'warn')
    // One key should not write what someone else asked for, nor sign what breaks tests.
    if (!pending) return mine ? apply(true) : ask('apply', true)
    if (change.proof === 'failing') return ask('approve', true)
    // Nor sign without the comment that was typed for it.
    if (commented) return ask('approve', true)
    await call('change.approve', pinned(change))
    toast(`Approved: ${change.title}`)
    moveOn()
  }
  const byKey = useAction(() => attempt(goAhead))
  useCommand('accept', byKey.run)
  function askUnlessRefused(action: ChangeAction & Action, advance = false) {
    const refusal = refusalOf(action)
    return refusal ? toast(refusal, 'warn') : ask(action, advance)
  }
  useCommand('requestChanges', () => askUnlessRefused('request_changes'), isOpen(change))
  useCommand('reject', () => askUnlessRefused('reject', true), isOpen(change))
  useCommand('skip', () => askUnlessRefused('skip', true), isOpen(change))
  useCommand('undo', () => askUnlessRefused('undo'), change.status === 'applied')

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
            variant={change.status === 'approved' && !change.work ? 'primary' : 'plain'}
            icon={Check}
            command="accept"
            refusal={refusalOf('apply')}
            busy={byKey.busy && !pending}
            onClick={() => apply(false)}
          >
            {change.work ? 'Record as applied' : 'Apply'}
          </Button>
        </>
      )}
      {change.status === 'applied' && (
        <Button icon={Undo2} refusal={refusalOf('undo')} onClick={() => ask('undo')}>
          Undo
        </Button>
      )}
      {change.git && (applied || (change.work && change.status === 'approved')) && (
        <Button
          variant={applied ? 'plain' : 'primary'}
          icon={GitCommitHorizontal}
          refusal={applied ? roleRefusal : refusalOf('apply')}
          onClick={() => ask('commit')}
        >
          Commit…
        </Button>
      )}
      <Menu trigger={<Button icon={Ellipsis} label="More actions" />}>
        {isOpen(change) && (
          <>
            {change.status === 'approved' && (
              <MenuItem
                icon={Signature}
                detail="Changes applied together may need more approvals"
                refusal={refusalOf('approve')}
                onSelect={() => ask('approve')}
              >
                Add your approval…
              </MenuItem>
            )}
            {change.author.engine === 'agent' && !change.work && (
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
        <ChangeExports change={change} />
      </Menu>
      {asking && (
        <ActionDialog
          action={asking.action}
          change={asking.change}
          overtaken={whatMoved(asking.change, change)}
          onDone={() => asking.advance && moveOn()}
          onClose={() => setAsking(null)}
        />
      )}
    </div>
  )
}
