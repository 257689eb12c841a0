import type * as Jobs from './edits.worker.ts'
import { workerJobs } from './worker-pool.ts'

/** Comparing and merging large files can take seconds. */
export const editJobs = workerJobs<typeof Jobs>(import.meta.url, 'edits')
