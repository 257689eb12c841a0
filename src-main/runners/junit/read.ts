import type { Framework, LoadError } from '../../core/check.ts'
import { workerJobs } from '../../platform/worker-pool.ts'
import { emptyReading, type RawTest, type Reading } from '../reading.ts'
import type * as Jobs from './junit.worker.ts'

/** A `testcase` element, with the names of the suites around it. */
export interface JunitCase extends RawTest {
  classname: string
  suites: string[]
}

export interface JunitReport {
  path: string
  cases: JunitCase[]
  problem?: string
}

/** What a case stands for: a test, a file that failed as a whole, or nothing. `report` is the XML file's path. */
export type CaseReader = (test: JunitCase, report: string) => RawTest | LoadError | null

/** One reading for each file. In a worker, since a big suite's XML takes seconds to parse. */
export async function readJunit(
  paths: string[],
  framework: Framework,
  readCase: CaseReader,
): Promise<Reading[]> {
  if (paths.length === 0) return []
  const reports = await workerJobs<typeof Jobs>(import.meta.url, 'junit').run('readFiles', [paths])
  return reports.map(({ path, cases, problem }) => {
    const reading = emptyReading(framework)
    if (problem) reading.loadErrors.push({ file: null, message: problem })
    for (const found of cases.flatMap((test) => readCase(test, path) ?? [])) {
      if ('status' in found) reading.tests.push(found)
      else reading.loadErrors.push(found)
    }
    return reading
  })
}
