import { workerJobs } from '../../platform/worker-pool.ts'
import type { JobArguments } from '../../platform/worker.ts'
import type * as Module from './repair-planner.worker.ts'

type Jobs = typeof Module

export function startPlanner(signal: AbortSignal) {
  const worker = workerJobs<Jobs>(import.meta.url, 'repair-planner', 'process').start()
  return {
    call: <Name extends keyof Jobs>(name: Name, ...args: JobArguments<Jobs[Name]>) =>
      worker.run(name, args, signal),
    close: () => worker.release(),
  }
}

export type Planner = ReturnType<typeof startPlanner>
