import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { FormDialog } from '../components/dialog.tsx'
import { TextArea, textIn } from '../components/fields.tsx'
import { shortHash } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { openDock } from '../dock/store.ts'
import { type Draft, useDraft } from '../shell/drafts.ts'
import { sendReply, useReply } from './reply.ts'
import { pinned } from './store.ts'

const votes = {
  approve: {
    verb: 'Approve',
    note: 'Your approval holds for these exact bytes. A new revision needs a new one.',
    send: (change: Change, comment: string) =>
      call('change.approve', { ...pinned(change), comment: comment || undefined }),
  },
  reject: {
    verb: 'Reject',
    note: 'This is final: a rejected change can’t be revised or applied.',
    send: (change: Change, comment: string) =>
      call('change.reject', { ...pinned(change), comment: comment || undefined }),
  },
  request_changes: {
    verb: 'Request changes',
    note: 'With a model set, the agent gets your comment and answers with a new revision.',
    send: async (change: Change, comment: string) => {
      const { whyNoRun } = await call('change.sendBack', { ...pinned(change), comment })
      if (whyNoRun) toast(whyNoRun, 'accent')
      else openDock('activity')
    },
  },
  reply: {
    verb: 'Reply',
    note: 'The agent goes on from where it stopped, and answers with a new revision.',
    send: (change: Change, text: string, reply: Draft<string>) =>
      sendReply(change, text, reply).then(() => openDock('activity')),
  },
}

export type Vote = keyof typeof votes

export const useComment = (vote: Vote, { id, title }: Change): FormDraft =>
  useDraft(`${vote} ${id}`, `Your comment on “${title}” is not sent.`)

const notesOnWork: Partial<Record<Vote, string>> = {
  reject: 'This is final, and is only recorded: the work stays in its folder.',
  request_changes: 'Its author edits the work in its folder, and proves it again.',
}

interface VoteDialogProps {
  vote: Vote
  change: Change
  overtaken: string | null
  onDone: () => void
  onClose: () => void
}

export function VoteDialog({ vote, change, onDone, ...dialog }: VoteDialogProps) {
  const { verb, send } = votes[vote]
  const draft = useComment(vote, change)
  const reply = useReply(change)
  const note = (change.work && notesOnWork[vote]) ?? votes[vote].note
  const needsComment = vote === 'request_changes' || vote === 'reply'
  return (
    <FormDialog
      title={`${verb}: ${change.title}`}
      description={`Revision ${change.revision}, digest ${shortHash(change.digest)}. ${note}`}
      submit={verb}
      danger={vote === 'reject'}
      onSubmit={async (values) => {
        await send(change, textIn(values, 'comment').trim(), reply)
        onDone()
      }}
      draft={draft}
      {...dialog}
    >
      {vote === 'approve' && change.proof === 'failing' && (
        <Callout tone="bad">
          <strong>Its proof is failing.</strong> {change.evidence?.verdict.reasons[0]}
        </Callout>
      )}
      <TextArea
        label={needsComment ? 'What should change?' : 'Comment (optional)'}
        name="comment"
        required={needsComment}
        defaultValue={vote === 'reply' ? reply.value : undefined}
      />
    </FormDialog>
  )
}
