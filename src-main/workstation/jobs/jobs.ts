import { randomUUID } from 'node:crypto'
import { isRun, type Job, type Order, whoAndWhere } from '../../core/job.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { type Lock, removeLock, tryLock } from '../../platform/lock.ts'
import type { Db, Writer } from '../../store/store.ts'
import * as stored from '../../store/workstation/jobs.ts'
import type { WorkstationContext } from '../context.ts'
import { liveJobs, lockOf, POLL_MS } from './live.ts'

type Obey = (order: Order, by: Writer) => void | Promise<void>

/** A job of this process. */
export interface OwnJob {
  /** Settles once other processes can see it. It rejects for a run in a folder that has one. */
  readonly listed: Promise<void>
  readonly ended: Promise<void>
  readonly obey: Obey
  /** Stored soon. */
  update(fields: Pick<Job, 'progress' | 'mutants'>): void
  /** Tells followers that this transaction stores its run. */
  saved(db: Db): Promise<void>
  /** Never rejects. */
  end(): Promise<void>
}

async function refuseSecondRun(db: Db, home: string, { name, path }: Job['project']): Promise<void> {
  const other = (await liveJobs(db, home)).find((job) => isRun(job) && job.project.path === path)
  if (!other) return
  const which = `a ${other.kind} by ${whoAndWhere(other.requester, other.door)}`
  const next = 'Wait for it, or cancel it here or with "countersign cancel".'
  throw new Refusal('conflict', `A run is already going in ${name}: ${which}. ${next}`)
}

/** Lists this process's work in the store, and carries out what other processes ask of it. */
export class Jobs {
  readonly own = new Map<string, OwnJob>()
  /** Ends the jobs and runs of processes that have died. */
  readonly sweep: () => Promise<unknown>
  #last: Promise<unknown> = Promise.resolve()

  constructor(sweep: () => Promise<unknown>) {
    this.sweep = sweep
  }

  begin(
    context: WorkstationContext,
    { id: projectId, name, path }: Project,
    given: Pick<Job, 'kind' | 'progress' | 'mutants'> & { id?: string },
    obey: Obey,
  ): OwnJob {
    const { home, write } = context
    let job: Job = {
      id: randomUUID(),
      ...given,
      project: { id: projectId, name, path },
      requester: context.actor.id,
      door: context.door,
      pid: process.pid,
      startedAt: new Date().toISOString(),
      saves: 0,
    }
    const { id } = job
    let lock: Lock | null = null
    let unsaved = false
    const listed = this.#inTurn(async () => {
      lock = await tryLock(home, lockOf(id))
      await write(async ({ db }) => {
        if (isRun(job)) await refuseSecondRun(db, home, job.project)
        await stored.insertJob(db, job)
      })
    })

    async function keepInTouch() {
      if (unsaved) {
        unsaved = false
        await write(({ db }) => stored.updateJob(db, job))
      }
      await obeyOrders(context, id, obey)
    }
    let inTouch: Promise<unknown> | null = null
    // A store that can't be used fails the work's next step, which reports it.
    const timer = setInterval(() => {
      inTouch ??= listed
        .then(keepInTouch)
        .catch(() => {})
        .finally(() => (inTouch = null))
    }, POLL_MS)

    const ended = Promise.withResolvers<void>()
    const own: OwnJob = {
      listed,
      ended: ended.promise,
      obey,
      update(fields) {
        job = { ...job, ...fields }
        unsaved = true
      },
      saved(db) {
        job = { ...job, saves: job.saves + 1 }
        return stored.updateJob(db, job)
      },
      end: async () => {
        clearInterval(timer)
        await inTouch
        // A row that stays behind has no lock, so it is swept away.
        await this.#inTurn(() => write(({ db }) => stored.deleteJob(db, id))).catch(() => {})
        lock?.release()
        await removeLock(home, lockOf(id)).catch(() => {})
        this.own.delete(id)
        ended.resolve()
      },
    }
    this.own.set(id, own)
    return own
  }

  async idle(): Promise<void> {
    await Promise.all(this.own.values().map(({ ended }) => ended))
  }

  /** In order, so that a proof's mutants are listed before the proof is gone. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.#last.then(work)
    this.#last = turn.catch(() => {})
    return turn
  }
}

async function obeyOrders({ store, write, home }: WorkstationContext, jobId: string, obey: Obey) {
  for (const { id, order, by, ...waiting } of await stored.waitingOrders(store.db)) {
    if (waiting.jobId !== jobId || !(await write(({ db }) => stored.takeOrder(db, id)))) continue
    let refusal: stored.OrderRefusal | null = null
    try {
      await obey(order, by)
    } catch (error) {
      const shown = explainFailure(error, 'do that', home)
      refusal = { code: shown instanceof Refusal ? shown.code : 'unavailable', message: shown.message }
    }
    await write(({ db }) => stored.finishOrder(db, id, refusal))
  }
}
