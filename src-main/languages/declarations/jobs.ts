import { workerJobs } from '../../platform/worker-pool.ts'
import type * as Jobs from './declarations.worker.ts'

export const declarationJobs = workerJobs<typeof Jobs>(import.meta.url, 'declarations', 'process')
