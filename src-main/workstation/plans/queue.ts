import { setTimeout as sleep } from 'node:timers/promises'
import { Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import { Outage, publicMessage } from '../../core/outage.ts'
import { errorCode, messageOf, Refusal, type RefusalCode } from '../../core/refusal.ts'
import type { MadePlan, PlanJob } from './job.ts'

/** A refusal is an answer, which another try would not change. */
type Result = MadePlan | { refusal: { code: RefusalCode; message: string } }

const NAME = 'countersign-plans'
const KEPT = { age: 24 * 60 * 60 }
const POLL_MS = 200
/** How long a caller is kept waiting while no worker is connected at all. */
const WITHOUT_WORKER_MS = 15_000

function redisAt(url: string, options: { enableOfflineQueue: boolean }) {
  const parsed = URL.parse(url)
  if (!parsed || !/^rediss?:$/.test(parsed.protocol))
    throw new Refusal('invalid', 'REDIS_URL must look like redis://HOST:6379.')
  const redis = new Redis(url, { ...options, maxRetriesPerRequest: null, lazyConnect: true })
  let problem: unknown
  redis.on('error', (error) => (problem = error))
  const refuse = (error: unknown): never => {
    if (redis.status === 'ready') throw error
    const why = errorCode(problem) ?? messageOf(problem ?? error)
    const next = 'Check REDIS_URL, and that Redis is running.'
    throw new Outage('queue', `Cannot connect to redis://${parsed.host}: ${why}. ${next}`)
  }
  const connected = redis.connect().catch((error: unknown) => {
    redis.disconnect()
    refuse(error)
  })
  return { redis, refuse, connected }
}

export type PlanQueue = Awaited<ReturnType<typeof openPlanQueue>>

export async function openPlanQueue(url: string) {
  // A request must fail while Redis is away, not hang.
  const { redis, refuse, connected } = redisAt(url, { enableOfflineQueue: false })
  await connected
  const queue = new Queue<PlanJob, Result>(NAME, { connection: redis })
  queue.on('error', () => undefined)

  /** null while it is still to be made. */
  async function outcome(id: string): Promise<MadePlan | null> {
    const job = await queue.getJob(id)
    if (!job?.finishedOn) return null
    const result = job.returnvalue
    if (!result)
      throw new Refusal(
        'unavailable',
        "The plan could not be made. Ask again; the worker's log has the details.",
      )
    if ('refusal' in result) throw new Refusal(result.refusal.code, result.refusal.message)
    return result
  }

  async function wait(id: string, seconds: number, signal: AbortSignal): Promise<MadePlan | null> {
    for (const started = Date.now(); ; await sleep(POLL_MS)) {
      const made = await outcome(id)
      const waited = Date.now() - started
      if (made || signal.aborted || waited >= seconds * 1000) return made
      if (waited > WITHOUT_WORKER_MS && (await queue.getWorkersCount()) === 0) return null
    }
  }

  const backoff = { type: 'exponential', delay: 2000 }
  return {
    add: (job: PlanJob) =>
      queue
        .add('plan', job, { jobId: job.id, attempts: 3, backoff, removeOnComplete: KEPT, removeOnFail: KEPT })
        .catch(refuse),
    requesterOf: async (id: string) => (await queue.getJob(id).catch(refuse))?.data.caller.actor.id ?? null,
    wait: (id: string, seconds: number, signal: AbortSignal) => wait(id, seconds, signal).catch(refuse),
    workers: () => queue.getWorkersCount().catch(refuse),
    async close() {
      await queue.close()
      redis.disconnect()
    },
  }
}

/** A worker that dies stops renewing its jobs' locks, and another takes them over some 15 seconds later. */
export async function startPlanWorker(
  url: string,
  concurrency: number,
  work: (job: PlanJob) => Promise<MadePlan>,
) {
  const { redis, connected } = redisAt(url, { enableOfflineQueue: true })
  await connected
  const process = ({ data }: { data: PlanJob }): Promise<Result> =>
    work(data).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error
      return { refusal: { code: error.code, message: publicMessage(error) } }
    })
  const timing = { lockDuration: 10_000, stalledInterval: 3000, maxStalledCount: 5 }
  const worker = new Worker<PlanJob, Result>(NAME, process, { connection: redis, concurrency, ...timing })
  worker.on('error', (error) => console.error(`Redis: ${errorCode(error) ?? error.message}`))
  worker.on('failed', (job, error) => console.error(`Plan ${job?.id}: ${error.message}`))
  await worker.waitUntilReady()
  return {
    /** Lets the jobs in hand finish, unless Redis is not there to take their results. */
    async close() {
      await worker.close(redis.status !== 'ready')
      redis.disconnect()
    },
  }
}
