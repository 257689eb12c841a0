import type { Change } from '../../src-main/core/change.ts'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { type Draft, useDraft } from '../shell/drafts.ts'
import { onceItChanges } from '../shell/runs.ts'

export const useReply = ({ id, title }: Change) =>
  useDraft<string>(`unanswered reply ${id}`, `Your reply about “${title}” has had no answer.`)

/** The text stays in `draft` until a revision comes of it, so that it can be reworded and sent again. */
export async function sendReply(change: Change, text: string, draft: Draft<string>): Promise<Run> {
  const run = await call('run.reply', { changeId: change.id, digest: change.digest, text })
  draft.set(text)
  onceItChanges(run, () => draft.read() === text && draft.set(undefined))
  return run
}
