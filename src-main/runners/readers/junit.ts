import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { workerFile } from '../../platform/app-files.ts'
import type { Reading } from './reading.ts'

export interface JunitJob {
  files: string[]
  framework: 'pytest' | 'junit'
}

/** In a worker, since a big suite's XML takes seconds to parse. */
export async function readJunit(job: JunitJob): Promise<Reading[]> {
  if (job.files.length === 0) return []
  const worker = new Worker(workerFile(import.meta.url, 'junit'), { workerData: job, execArgv: [] })
  const [readings] = (await once(worker, 'message')) as [Reading[]]
  return readings
}
