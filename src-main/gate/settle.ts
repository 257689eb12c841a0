import { z } from 'zod'
import { isOpen, type ChangeState } from '../core/approvals/change-state.ts'
import type { LeasedChange } from '../core/audit/gate-events.ts'
import type { Change } from '../core/change.ts'
import { Refusal } from '../core/refusal.ts'
import { maskText } from '../secrets/masking.ts'
import { findLease, insertLease, liveLeases, setLeaseState, type Lease } from '../store/gate/leases.ts'
import { updateChange } from '../store/gate/write-changes.ts'
import type { Db, Transaction } from '../store/store.ts'
import { gateUseCase, type Context } from '../use-case/use-case.ts'
import { findChange, present } from './find-change.ts'
import { key, prose } from './inputs.ts'
import { leaseData } from './lease.ts'
import { flagStale } from './mark-stale.ts'
import { reconsider, recordStatus } from './reconsider.ts'
import { now, recordOn } from './record.ts'
import { readSituation, type Situation } from './situation.ts'

type Settlement = Exclude<Lease['state'], 'live'>

const verbs = {
  apply: { done: 'Applied', failed: 'Could not apply', released: 'Released the lease to apply' },
  undo: { done: 'Undid', failed: 'Could not undo', released: 'Released the lease to undo' },
}

async function leaseNamed(db: Db, id: string): Promise<Lease> {
  const lease = await findLease(db, id)
  if (!lease)
    throw new Refusal('not_found', `No lease has the id ${id}. List the live leases to see their ids.`)
  return lease
}

async function complete(tx: Transaction, before: ChangeState, { kind, applyId }: Lease): Promise<void> {
  const status = kind === 'apply' ? 'applied' : 'undone'
  const change: ChangeState = { ...before, status, applyId, leaseId: null, stale: null, updatedAt: now() }
  await updateChange(tx.db, change)
  await recordStatus(tx, before.status, change, kind)
}

/** The lease no longer holds the change, so that may have moved on; the log gets the truth either way. */
async function completeLate(
  tx: Transaction,
  change: ChangeState,
  lease: Lease,
  { revision }: LeasedChange,
): Promise<void> {
  if (change.leaseId !== null) return
  const asLeased =
    lease.kind === 'undo' ? change.status === 'applied' : isOpen(change) && change.revision === revision
  if (asLeased) await complete(tx, change, lease)
  else if (isOpen(change))
    await flagStale(tx, change, `Revision ${revision} turned out to have been applied by ${lease.actor}.`)
}

async function free(
  tx: Transaction,
  held: ChangeState,
  lease: Lease,
  ending: Settlement,
  situation: Situation,
): Promise<void> {
  const change = { ...held, leaseId: null }
  if (lease.kind === 'undo') return updateChange(tx.db, change)
  const reconsidered = await reconsider(tx, change, situation, 'apply')
  if (ending === 'released') {
    await flagStale(
      tx,
      reconsidered,
      `The apply that ${lease.actor} began never reported back, so its files may have been written.`,
    )
  }
}

async function endLease(
  tx: Transaction,
  lease: Lease,
  ending: Settlement,
  detail: string,
  context: Context,
): Promise<Change[]> {
  const situation = await readSituation(tx.db, context.team)
  const read = (id: string) => findChange(tx.db, id, context.actor)
  if (lease.state !== ending) {
    await setLeaseState(tx.db, lease.id, ending)
    const late = lease.state === 'released'
    for (const entry of lease.changes) {
      const change = await read(entry.id)
      const data = { ...leaseData(lease, entry), detail, late, released: ending === 'released' }
      const action = `${lease.kind}.${ending === 'done' ? 'done' : 'failed'}` as const
      await recordOn(tx, change, action, `${verbs[lease.kind][ending]} "${entry.title}"`, data)
      if (ending === 'done')
        await (late ? completeLate(tx, change, lease, entry) : complete(tx, change, lease))
      else if (!late) await free(tx, change, lease, ending, situation)
    }
  }
  const changes: Change[] = []
  for (const { id } of lease.changes) changes.push(present(await read(id), context.actor, situation))
  return changes
}

function requireUnsettled(lease: Lease, ending: Settlement): void {
  if (lease.state === ending || lease.state === 'live' || lease.state === 'released') return
  throw new Refusal('conflict', `Lease ${lease.id} has already ended as ${lease.state}, and that stands.`)
}

export const settle = gateUseCase({
  summary: 'Log how a leased apply or undo ended.',
  attempt: 'log how an apply or an undo ended',
  needs: 'apply',
  withheld: true,
  input: z.object({
    leaseId: key,
    outcome: z.enum(['done', 'failed']),
    detail: prose(20_000).optional(),
    unheard: z.boolean().optional().describe('The request for the lease got no answer, and may yet arrive'),
  }),
  async handler({ leaseId, outcome, detail, unheard }, context) {
    const text = await maskText(context.home, detail)
    return context.write(async (tx): Promise<Change[]> => {
      if (unheard && outcome === 'failed' && !(await findLease(tx.db, leaseId))) {
        // Using the id up keeps a late request from locking changes that nobody will write.
        const spent = { id: leaseId, applyId: leaseId, actor: context.actor.id, at: now(), changes: [] }
        await insertLease(tx.db, { ...spent, kind: 'apply', state: 'failed' })
      }
      const lease = await leaseNamed(tx.db, leaseId)
      // After a crash, whoever next starts Countersign on the same computer settles from the journal.
      const sameComputer = !context.team && ['desktop', 'cli', 'editor'].includes(context.door)
      if (lease.actor !== context.actor.id && !sameComputer) {
        throw new Refusal(
          'forbidden',
          `Only ${lease.actor}'s workstation knows how this ended. A Lead reviewer can release the lease.`,
        )
      }
      requireUnsettled(lease, outcome)
      return endLease(tx, lease, outcome, text, context)
    })
  },
})

export const release = gateUseCase({
  summary: 'Free a lease whose workstation is gone. Changes that it was applying then need a new revision.',
  attempt: 'release a lease',
  needs: 'reject',
  input: z.object({ leaseId: key, reason: prose(20_000).optional() }),
  async handler({ leaseId, reason }, context) {
    const text = await maskText(context.home, reason)
    return context.write(async (tx) => {
      const lease = await leaseNamed(tx.db, leaseId)
      requireUnsettled(lease, 'released')
      return endLease(tx, lease, 'released', text, context)
    })
  },
})

export const listLeases = gateUseCase({
  summary: 'List the applies and undos that have begun and not yet reported how they ended.',
  attempt: 'list the leases',
  needs: 'read',
  input: z.object({}),
  handler: async (_, { store }) =>
    (await liveLeases(store.db)).map(({ id, kind, applyId, actor, at, changes }) => ({
      leaseId: id,
      kind,
      applyId,
      actor,
      at,
      changeIds: changes.map((change) => change.id),
    })),
})
