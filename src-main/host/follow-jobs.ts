import { setTimeout as sleep } from 'node:timers/promises'
import { isRun } from '../core/job.ts'
import { Refusal } from '../core/refusal.ts'
import type { Run } from '../core/run.ts'
import type { ListedJob, ServiceEvent } from '../use-case/events.ts'
import { POLL_MS } from '../workstation/jobs/live.ts'
import type { Call } from './use-cases.ts'

const RETRY_MS = 2000

interface Followed {
  job: ListedJob
  run?: Run
  activities: number
}

/** Makes of other processes' jobs the events that this process's own would give. */
class Follower {
  readonly #followed = new Map<string, Followed>()
  readonly #call: Call
  readonly #emit: (event: ServiceEvent) => void

  constructor(call: Call, emit: (event: ServiceEvent) => void) {
    this.#call = call
    this.#emit = emit
  }

  async catchUp(): Promise<void> {
    const jobs = await this.#call('job.list', {})
    for (const { job } of this.#followed.values()) {
      if (jobs.some(({ id }) => id === job.id)) continue
      await this.#report(job, false)
      this.#followed.delete(job.id)
    }
    for (const job of jobs) {
      const isNews = JSON.stringify(job) !== JSON.stringify(this.#followed.get(job.id)?.job)
      if (!job.here && isNews) await this.#report(job, true)
    }
    this.#emit({ type: 'jobs', jobs })
  }

  async #report(job: ListedJob, running: boolean): Promise<void> {
    const { id, project, mutants, saves, progress } = job
    const last = this.#followed.get(id)
    const now: Followed = { activities: 0, ...last, job }
    if (mutants) this.#emit({ type: 'mutants', projectPath: project.path, progress: mutants, running })
    // Until its first save there is no run to read.
    if (isRun(job) && saves > 0) {
      if (running && now.run && saves === last?.job.saves) now.run = { ...now.run, progress }
      else {
        now.run = await this.#call('run.show', { id })
        for (const activity of await this.#call('run.activity', { id, from: now.activities }))
          this.#emit({
            type: 'activity',
            projectPath: project.path,
            runId: id,
            index: now.activities++,
            activity,
          })
      }
      this.#emit({ type: 'run', run: now.run })
    }
    this.#followed.set(id, now)
  }
}

/**
 * Until `signal` is aborted. `peek` is a cheap look at the store, and only what `call` may read is told.
 * It begins with what is going on already.
 */
export async function followJobs(
  peek: () => Promise<unknown[]>,
  call: Call,
  emit: (event: ServiceEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  const follower = new Follower(call, (event) => signal.aborted || emit(event))
  let seen: string | undefined
  while (!signal.aborted) {
    let pauseMs = POLL_MS
    try {
      const now = JSON.stringify(await peek())
      if (seen === undefined && now === '[]') emit({ type: 'jobs', jobs: [] })
      else if (now !== seen) await follower.catchUp()
      seen = now
    } catch (error) {
      // Nobody may be signed in, or a team's server may be away.
      if (!(error instanceof Refusal) && !signal.aborted) console.error(error)
      pauseMs = RETRY_MS
    }
    await sleep(pauseMs, null, { signal }).catch(() => {})
  }
}
