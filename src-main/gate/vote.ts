import { z } from 'zod'
import type { Permission } from '../core/actor.ts'
import { requireAllowed, requireDigest } from '../core/approvals/change-actions.ts'
import { isRequester, type Vote } from '../core/approvals/change-state.ts'
import type { Change } from '../core/change.ts'
import { readRevision } from '../store/gate/revisions.ts'
import { insertVote } from '../store/gate/write-changes.ts'
import { gateUseCase, type Context } from '../use-case/use-case.ts'
import { findChange, present } from './find-change.ts'
import { changeId, digest, prose } from './inputs.ts'
import { maskerFor } from './masking.ts'
import { reconsider } from './reconsider.ts'
import { now, recordOn } from './record.ts'
import { readSituation } from './situation.ts'

const events = {
  approve: { action: 'change.approved', verb: 'Approved' },
  reject: { action: 'change.rejected', verb: 'Rejected' },
  request_changes: { action: 'change.changes_requested', verb: 'Requested changes to' },
  skip: { action: 'change.skipped', verb: 'Skipped' },
} as const

async function maskComment(id: string, comment: string, context: Context): Promise<string> {
  const { db } = context.store
  const change = await findChange(db, id, context.actor)
  const { mask } = await maskerFor(context, (await readRevision(db, change.id, change.revision)).edits)
  return mask(comment)
}

const input = z.object({ id: changeId, digest: digest.optional(), comment: prose(20_000).optional() })

const voting = (vote: Vote['vote'], needs: Permission, attempt: string, summary: string) =>
  gateUseCase({
    summary,
    attempt,
    needs,
    input,
    // Someone at another machine must say which revision they read. On the command line, none means the latest.
    httpInput: vote === 'skip' ? input : input.extend({ digest }),
    connected: {
      prepare: async (given, _context, server) => ({
        ...given,
        digest: given.digest ?? (await server.call<Change>('change.show', { id: given.id })).digest,
      }),
    },
    async handler({ id, digest, comment }, context) {
      const { actor } = context
      const text = comment ? await maskComment(id, comment, context) : ''
      return context.write(async (tx) => {
        const situation = await readSituation(tx.db, context.team)
        const found = await findChange(tx.db, id, actor)
        requireDigest(found, digest)
        requireAllowed(vote, found, actor, situation.around(found))

        const cast = {
          vote,
          actor: actor.id,
          role: actor.role,
          demo: actor.demo,
          revision: found.revision,
          text,
          at: now(),
        }
        const change = { ...found, votes: [...found.votes, cast] }
        await insertVote(tx.db, change)
        const { action, verb } = events[vote]
        const data = {
          comment: text,
          ...(vote === 'approve' && { selfApproval: isRequester(change, actor.id) }),
        }
        await recordOn(tx, change, action, `${verb} "${change.title}"`, data)
        return present(await reconsider(tx, change, situation, vote), actor, situation)
      })
    },
  })

export const approve = voting('approve', 'approve', 'approve a change', "Approve a change's latest revision.")
export const reject = voting('reject', 'reject', 'reject a change', 'Reject a change for good.')
export const requestChanges = voting(
  'request_changes',
  'reject',
  'request changes',
  'Ask for a new revision of a change.',
)
export const skip = voting('skip', 'read_own', 'skip a change', "Drop a change of one's own for good.")
