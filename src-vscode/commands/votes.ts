import type { Change, ChangeAction, Run } from '../contract.ts'
import { ask, required, tell } from '../messages.ts'
import { changeFor } from './choose-change.ts'
import { followRun } from './follow-run.ts'
import type { Command, Parts } from './parts.ts'

type Vote = (parts: Parts, revision: { id: string; digest: string }, text: string) => Promise<unknown>

/** What was typed, by change and action, until the host has taken it. */
const drafts = new Map<string, string>()

/** The digest is read before the box opens, so the host refuses a revision that arrives while the user types. */
const voting =
  (action: ChangeAction, verb: string, needed: string | null, send: Vote): Command =>
  async (parts, from) => {
    const change = await changeFor(parts, from, action)
    if (!change) return
    const { id, digest, revision, title, verdict, risk } = change
    const { actor } = await parts.host.call('status', {})
    const draft = `${actor?.id} ${action} ${id}`
    const text = await ask(
      `${verb}: ${title}`,
      `Revision ${revision}, as ${actor?.name}. ${verdict.headline}. Risk: ${risk.label}.`,
      {
        placeHolder: needed ? `Type ${needed}` : 'A comment, if you have one',
        value: drafts.get(draft),
        validateInput: needed ? required(needed) : undefined,
      },
    )
    if (text === undefined) return
    drafts.set(draft, text)
    await send(parts, { id, digest }, text)
    drafts.delete(draft)
  }

async function tellStanding({ state }: Parts, { title, standing }: Change, note: string | null = null) {
  await state.refresh()
  tell('info', [`"${title}" is now ${standing}.`, note].filter(Boolean).join(' '))
}

async function follow(parts: Parts, run: Run) {
  const folder = parts.state.folders.find(({ project }) => project?.folder === run.folder)
  if (folder) await followRun(parts, folder, run)
  else tell('info', `The agent is working on it in ${run.folder}.`)
}

export const voteCommands = {
  approve: voting('approve', 'Approve', null, async (parts, revision, comment) =>
    tellStanding(parts, await parts.host.call('change/approve', { ...revision, comment })),
  ),
  reject: voting('reject', 'Reject', 'a reason', async (parts, revision, comment) =>
    tellStanding(parts, await parts.host.call('change/reject', { ...revision, comment })),
  ),
  requestChanges: voting(
    'requestChanges',
    'Request changes',
    'what should change',
    async (parts, revision, comment) => {
      const { change, run, note } = await parts.host.call('change/requestChanges', { ...revision, comment })
      await (run ? follow(parts, run) : tellStanding(parts, change, note))
    },
  ),
  reply: voting('reply', 'Reply to the agent', 'what to do differently', async (parts, revision, text) =>
    follow(parts, await parts.host.call('change/reply', { ...revision, text })),
  ),
}
