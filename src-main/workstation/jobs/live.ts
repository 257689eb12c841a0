// A job's process holds a lock for it. The system frees that when the process dies, however it dies.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Job } from '../../core/job.ts'
import { isLocked } from '../../platform/lock.ts'
import type { Db } from '../../store/store.ts'
import { storedJobs } from '../../store/workstation/jobs.ts'
import type { WorkstationContext } from '../context.ts'

/** How soon one process notices what another has stored. */
export const POLL_MS = 250

export const lockOf = (jobId: string): string => `job-${jobId}`

export async function liveJobs(db: Db, home: string): Promise<Job[]> {
  const jobs = await storedJobs(db)
  const alive = await Promise.all(jobs.map(({ id }) => isLocked(home, lockOf(id))))
  return jobs.filter((_, index) => alive[index])
}

export const liveJob = async ({ store, home }: WorkstationContext, id: string): Promise<Job | undefined> =>
  (await liveJobs(store.db, home)).find((job) => job.id === id)

export async function untilEnded(context: WorkstationContext, id: string, signal = context.signal) {
  while (await liveJob(context, id)) await sleep(POLL_MS, null, { signal })
}
