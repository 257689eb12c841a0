import { workerJobs } from '../platform/worker-pool.ts'
import type * as Jobs from './workspace.worker.ts'

export const workspaceJobs = workerJobs<typeof Jobs>(import.meta.url, 'workspace')
