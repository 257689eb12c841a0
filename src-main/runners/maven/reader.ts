import { glob, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { LoadError } from '../../core/check.ts'
import { count } from '../../core/words.ts'
import { pathInside } from '../../platform/files.ts'
import { plainText } from '../../sandbox/output.ts'
import type { Instrumentation, ProjectFiles } from '../adapter.ts'
import { matchingFiles } from '../files.ts'
import { readJunit } from '../junit/read.ts'
import { caseReader } from '../jvm/cases.ts'
import { compileErrorReader } from '../jvm/compile-errors.ts'
import { emptyReading } from '../reading.ts'
import type { Module } from './pom.ts'

/** Fixtures, and the second copy that TestNG writes. */
const notReports = ['**/{node_modules,.git,classes,test-classes,junitreports}', '**/src/{it,main,test}']

/** Only the pom can say where Surefire writes, so reports are looked for, each with the time it was written. */
async function findReports(root: string): Promise<Map<string, number>> {
  const names = await Array.fromAsync(glob('**/TEST-*.xml', { cwd: root, exclude: notReports }))
  const paths = await matchingFiles([...new Set(names.map((name) => `${dirname(name)}/TEST-*.xml`))], root)
  return new Map(await Promise.all(paths.map(async (path) => [path, (await stat(path)).ctimeMs] as const)))
}

const goalFailed =
  /^\[ERROR\] (Failed to execute goal (?:\S+ \(\S+\) )?on project (\S+): .*?)(?: -> \[Help \d+\])?$/
const compilerFailed = /:(test-?)?compile \(.*Compilation failure|(kotlin|scala|gmavenplus)[\w-]*-plugin/i
const moduleTotal =
  /^(?:\[\w+\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$/
// With test failures ignored, Surefire may report these and go on.
const forkDied =
  /^\[ERROR\] .*(The forked VM terminated without|There was (a timeout|an error) (or other error )?in the fork)/

/** Reads the reports that this run writes, and the output for what they leave out. */
export async function mavenReader(
  project: ProjectFiles,
  modules: Module[],
): Promise<Pick<Instrumentation, 'line' | 'read'>> {
  const earlier = await findReports(project.root)
  const compiler = compileErrorReader()
  const failedGoals: (LoadError & { compiling: boolean })[] = []
  const seen = { ended: false, forkDied: false, failures: 0 }

  function buildErrors(): LoadError[] {
    // A test may print what looks like a compiler's error.
    const compiled = failedGoals.some(({ compiling }) => compiling) ? compiler.errors() : []
    const unexplained = failedGoals.filter(({ compiling }) => !compiling || compiled.length === 0)
    return [...compiled, ...unexplained.map(({ file, message }) => ({ file, message }))]
  }

  return {
    line(raw) {
      const text = plainText(raw)
      compiler.line(text)
      const [, failures = 0, errors = 0] = moduleTotal.exec(text) ?? []
      seen.failures += Number(failures) + Number(errors)
      seen.ended ||= /^\[INFO\] BUILD (SUCCESS|FAILURE)$/.test(text)
      seen.forkDied ||= forkDied.test(text)
      const [, message, artifactId] = goalFailed.exec(text) ?? []
      if (!message || message.includes('There are test failures')) return
      const module = modules.find((each) => each.artifactId === artifactId)
      const file = module ? `${module.prefix}pom.xml` : null
      failedGoals.push({ file, message, compiling: compilerFailed.test(message) })
    },

    async read() {
      const written = [...(await findReports(project.root))].filter(
        ([path, time]) => earlier.get(path) !== time,
      )
      const readCase = caseReader(project)
      const readings = await readJunit(
        written.map(([path]) => path),
        'maven',
        (test, report) => readCase({ ...test, near: pathInside(project.root, dirname(report)) ?? '' }),
      )
      if (readings.length === 0 && !seen.ended) return []
      const loadErrors = buildErrors()
      const reported = readings.some(
        (reading) => reading.loadErrors.length > 0 || reading.tests.some(({ status }) => status === 'failed'),
      )
      // A second execution of Surefire overwrites the first one's reports.
      if (seen.failures > 0 && !reported)
        loadErrors.push({
          file: null,
          message: `Maven counted ${count(seen.failures, 'failure')} that no report holds.`,
        })
      return [...readings, { ...emptyReading('maven'), loadErrors, cutShort: seen.forkDied }]
    },
  }
}
