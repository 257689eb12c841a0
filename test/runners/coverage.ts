import type { CoverageReading } from '../../src-main/core/coverage.ts'
import type { CheckOptions } from '../../src-main/core/ports.ts'
import { LineCoverage } from '../../src-main/proof/coverage/line-coverage.ts'
import type { openProject } from './project.ts'

/** Runs the tests, and tells of each line of `path` that ends in a comment who ran it. The comment names it. */
export async function measure(
  project: Pick<Awaited<ReturnType<typeof openProject>>, 'run'>,
  path: string,
  text: string,
  options: Partial<CheckOptions> = {},
) {
  const marked = text.split('\n').flatMap((line, index) => {
    const name = /(?:\/\/|#) ([a-z ]+)$/.exec(line)?.[1]
    return name ? { name, line: index + 1 } : []
  })
  const request = { targets: [{ path, text, lines: marked.map(({ line }) => line) }], everyTest: true }
  let reading: CoverageReading = { files: {}, spans: [] }
  const check = await project.run({
    ...options,
    coverage: { ...request, onRead: (read) => (reading = read) },
  })
  const coverage = new LineCoverage(request, check, reading)
  const ran = marked.filter(({ line }) => coverage.isRun(path, line))
  const runners = ran.map(({ name, line }) => {
    const { tests, files } = coverage.runnersOf(path, line)
    return [name, [...tests.map((test) => test.name), ...files].join()]
  })
  return {
    check,
    doubt: coverage.fileOf(path)?.doubt,
    ran: Object.fromEntries(runners) as Record<string, string>,
  }
}
