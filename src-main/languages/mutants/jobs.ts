import { workerJobs } from '../../platform/worker-pool.ts'
import type * as Jobs from './mutants.worker.ts'

export const mutantJobs = workerJobs<typeof Jobs>(import.meta.url, 'mutants', 'process')
