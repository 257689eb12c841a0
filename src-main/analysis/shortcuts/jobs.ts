import { workerJobs } from '../../platform/worker-pool.ts'
import type * as Jobs from './shortcuts.worker.ts'

export const shortcutJobs = workerJobs<typeof Jobs>(import.meta.url, 'shortcuts', 'process')
