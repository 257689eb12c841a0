import { workerJobs } from '../../../platform/worker-pool.ts'
import type * as Jobs from './hunks.worker.ts'

export const hunkJobs = workerJobs<typeof Jobs>(import.meta.url, 'hunks')
