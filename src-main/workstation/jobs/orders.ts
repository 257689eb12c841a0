import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Job, type Order, whoAndWhere } from '../../core/job.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Writer } from '../../store/store.ts'
import { insertOrder, orderOutcome, takeOrder } from '../../store/workstation/jobs.ts'
import type { WorkstationContext } from '../context.ts'
import { liveJob, POLL_MS, untilEnded } from './live.ts'

/** Ample for a busy process. One that was suspended, as by Ctrl+Z, never answers. */
const ANSWER_MS = 30_000

export const hasEnded = (): Refusal => new Refusal('not_found', 'That run has ended, or never began.')

/** Why a job stopped. It names whoever cancelled it, unless that is who started it, in the same place. */
export function cancellation(what: 'run' | 'proof', starter: Writer, { actor, door }: Writer): Refusal {
  const same = actor.id === starter.actor.id && door === starter.door
  return new Refusal(
    'conflict',
    `The ${what} was cancelled${same ? '' : ` by ${whoAndWhere(actor.id, door)}`}.`,
  )
}

function unanswered({ pid }: Job, { kind }: Order): Refusal {
  const next =
    kind === 'cancel' ? 'It stops as soon as that goes on, or is ended.' : 'Let it go on, and try again.'
  return new Refusal(
    'unavailable',
    `The process that runs it, ${pid}, does not answer. It may be suspended. ${next}`,
  )
}

/** Has the job's process, this one or another, carry out the order. What it refuses is thrown here. */
export async function give(context: WorkstationContext, job: Job, order: Order): Promise<void> {
  const { actor, door, store, write, signal } = context
  const by = { actor, door }
  const own = context.jobs.own.get(job.id)
  if (own) return own.obey(order, by)

  const id = randomUUID()
  await write(({ db }) => insertOrder(db, id, job.id, { order, by }))
  const giveUpAt = performance.now() + ANSWER_MS
  for (;;) {
    await sleep(POLL_MS / 2)
    // Asked first, since a job may obey and then end.
    const alive = await liveJob(context, job.id)
    const { state, refusal } = await orderOutcome(store.db, id)
    if (refusal) throw new Refusal(refusal.code, refusal.message)
    if (state === 'done' || (!alive && order.kind === 'cancel')) return
    if (!alive) throw hasEnded()
    if (!signal.aborted && performance.now() < giveUpAt) continue
    // A cancel stands. Anything else would come as a surprise if it were obeyed later.
    if (order.kind !== 'cancel') await write(({ db }) => takeOrder(db, id))
    signal.throwIfAborted()
    throw unanswered(job, order)
  }
}

/** Waits until it has stopped, and has recorded how. */
export async function cancelJob(context: WorkstationContext, id: string): Promise<void> {
  const { actor, door, jobs } = context
  const own = jobs.own.get(id)
  if (own) {
    await own.obey({ kind: 'cancel' }, { actor, door })
    return own.ended
  }
  const job = await liveJob(context, id)
  if (job) {
    await give(context, job, { kind: 'cancel' })
    await untilEnded(context, id)
  }
  await jobs.sweep()
  if (!job) throw hasEnded()
}
