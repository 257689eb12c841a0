import { workerJobs } from '../../platform/worker-pool.ts'
import type * as Jobs from './junit.worker.ts'
import type { Reading } from './reading.ts'

export interface JunitJob {
  files: string[]
  framework: 'pytest' | 'junit'
}

/** In a worker, since a big suite's XML takes seconds to parse. */
export async function readJunit(job: JunitJob): Promise<Reading[]> {
  if (job.files.length === 0) return []
  return workerJobs<typeof Jobs>(import.meta.url, 'junit').run('readFiles', [job])
}
