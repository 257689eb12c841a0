import type { CoverageRequest } from '../../core/coverage.ts'
import type { FileEdit } from '../../core/revision.ts'
import { workerJobs } from '../../platform/worker-pool.ts'
import { isRunnerConfig, isTestFile } from '../../runners/test-files.ts'
import type * as Jobs from './changed-code.worker.ts'

export type ChangedFile = Jobs.ChangedFile

const jobs = workerJobs<typeof Jobs>(import.meta.url, 'changed-code', 'process')

/** Only the results can tell whether a file with such a name is a test. */
const mayBeSource = (path: string) => !isTestFile(path) || /[_-]spec\.\w+$/i.test(path)

export async function changedCodeIn(step: readonly FileEdit[], signal: AbortSignal): Promise<ChangedFile[]> {
  const edits = step.filter(({ path }) => !isRunnerConfig(path) && mayBeSource(path))
  return edits.length > 0 ? jobs.run('changedFiles', [edits], signal) : []
}

/** Asks about all of `files`, which are of one tree. undefined when there is nothing to ask. */
export function requestFor(files: ChangedFile[]): CoverageRequest | undefined {
  const measurable = files.filter(({ problem }) => !problem)
  const targets = [...Map.groupBy(measurable, ({ path }) => path)].map(([path, same]) => ({
    path,
    text: same[0]!.text,
    lines: [...new Set(same.flatMap(({ lines }) => lines))],
  }))
  return targets.length > 0 ? { targets } : undefined
}
