import type { Change } from '../../src-main/core/change.ts'
import type { Project } from '../../src-main/core/project.ts'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { sendReply, useReply } from '../changes/reply.ts'
import { isOpen } from '../changes/store.ts'
import { Button } from '../components/button.tsx'
import { MessageBox, sent } from '../components/message-box.tsx'
import { Callout } from '../components/states.tsx'
import { openDock } from '../dock/store.ts'
import { useDraft } from '../shell/drafts.ts'
import { useDirectRefusal } from '../shell/runs.ts'
import { useRefusal } from '../shell/session.ts'
import { startRun } from './start.ts'
import { showSurface } from './store.ts'
import { useTaskDraft } from './task-draft.ts'

/** The run's changes, or the one that it is a reply about while it has made no revision of that. */
export function useChangesOf(run: Run | undefined): Change[] {
  const id = run?.changes.length === 0 && run.repliesTo
  const unrevised = useQuery('change.show', id ? { id } : null).data
  return unrevised ? [unrevised] : (run?.changes ?? [])
}

function Reply({ change }: { change: Change }) {
  const draft = useReply(change)
  return (
    <MessageBox
      label="Reply, for a new revision"
      draft={draft}
      refusal={useRefusal('run')}
      onSend={(text) => startRun(sendReply(change, text, draft))}
    />
  )
}

/** A message that was being typed when its run ended stays in view. */
function Steer({ run }: { run: Run }) {
  const draft = useDraft<string>(`steer ${run.id}`, 'Your message to the agent is not sent.')
  const refusal = useDirectRefusal(run)
  if (run.end ? !draft.value : !run.model) return null
  async function steer(text: string) {
    await call('run.steer', { id: run.id, text })
    sent(draft)
    openDock('activity')
  }
  return (
    <MessageBox
      label="Steer the agent"
      draft={draft}
      refusal={run.end ? 'The run has ended. Copy this into a reply or a new task.' : refusal}
      onSend={steer}
    />
  )
}

/** What became of a task or a reply that ended with no change, and the way on. */
export function NothingCame({ project, run }: { project: Project; run: Run }) {
  const [unrevised] = useChangesOf(run)
  const { draft } = useTaskDraft(project)
  if (!run.end || run.kind !== 'task' || run.changes.length > 0) return null
  if (unrevised) {
    const open = (
      <Button size="small" onClick={() => showSurface({ kind: 'change', id: unrevised.id })}>
        Open the change
      </Button>
    )
    return (
      <Callout tone="neutral" action={open}>
        This reply made no new revision of “{unrevised.title}”.
      </Callout>
    )
  }
  if (!draft.value || run.repliesTo) return null
  const edit = (
    <Button size="small" onClick={() => showSurface({ kind: 'newTask' })}>
      Edit the task
    </Button>
  )
  return (
    <Callout tone="neutral" action={edit}>
      No change came of this, so the task form is as you left it.
    </Callout>
  )
}

/** Steers the agent while it works, and replies to a task's result afterwards. */
export function Talk({ run }: { run: Run }) {
  const change = useChangesOf(run).findLast(isOpen)
  return (
    <>
      <Steer run={run} />
      {run.end && run.kind === 'task' && change && <Reply change={change} />}
    </>
  )
}
