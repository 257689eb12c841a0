import { mkdir } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { CoverageReading } from '../core/coverage.ts'
import { type Environment, mergeEnvironments } from '../sandbox/environment.ts'
import type { Launch } from '../sandbox/launch.ts'
import { lineSplitter, plainText } from '../sandbox/output.ts'
import type { CoverageRun, Rewrite, TestRun } from './adapter.ts'
import { measureCoverage } from './measure.ts'
import type { Reading } from './reading.ts'
import { type FailedStep, failedStepsVariable, goingOn, readFailedSteps } from './steps.ts'
import type { TestCommand } from './test-command.ts'

/** A command set up to give per-test results. */
export interface Instrumented {
  command: string
  env: Environment
  /** Takes the terminal's output, and passes on what a person should see. */
  onData: (data: string) => void
  readings(): Promise<Reading[]>
  coverage(): Promise<CoverageReading>
  /** How many tests have ended so far. */
  finished(): Promise<number>
  failedSteps(): Promise<FailedStep[]>
  /** It must run on pipes. */
  pipes: boolean
}

export async function instrument(
  test: TestCommand,
  launch: Launch,
  {
    show,
    typesApart,
    coverage,
    ...job
  }: Pick<TestRun, 'selection' | 'list'> & {
    typesApart: boolean
    show: (data: string) => void
    coverage: Omit<CoverageRun, 'launch' | 'folder' | 'folders' | 'list'>
  },
): Promise<Instrumented> {
  const started = test.listening.map(async (runner, index) => {
    if (!runner.instrument) return []
    const reports = join(launch.folder, `reports-${index}`)
    await mkdir(reports)
    const run = { ...job, launch, reports, folders: test.folders, called: test.called.includes(runner) }
    return [{ runner, ...(await runner.instrument(run)) }]
  })
  const parts = (await Promise.all(started)).flat()
  const env = mergeEnvironments(launch.env, ...parts.map((part) => part.env))
  const measured = await measureCoverage(test, { ...launch, env }, { ...coverage, list: job.list })
  const byLine = parts.some(({ replacesLines }) => replacesLines)
  let printed = 0
  const lines = lineSplitter((line) => {
    for (const { runner } of parts) printed += runner.finishedIn?.(plainText(line)) ?? 0
    for (const part of measured.parts) part.line?.(line)
    const replacement = parts.map((part) => part.line?.(line)).find((text) => text !== undefined)
    if (byLine) show(replacement ?? `${line}\r\n`)
  })
  const path = [...parts.flatMap((part) => part.path ?? []), launch.env.PATH].join(delimiter)
  const failedSteps = join(launch.folder, 'failed-steps')

  const rewrite: Rewrite = (text, tail) => {
    const reporting = [...parts, ...measured.parts].reduce(
      (command, part) => part.command?.(command) ?? command,
      text,
    )
    return process.platform === 'win32' ? reporting : goingOn(reporting, { ...job, typesApart }, tail)
  }
  // Windows' terminal breaks long lines, which spoils results that are read from the output.
  const pipes = process.platform === 'win32' && parts.some((part) => part.line !== undefined)
  let { command } = test
  for (const part of parts) command = (await part.scripts?.(command, rewrite)) ?? command

  return {
    command: pipes ? `(${rewrite(command)}) 2>&1` : rewrite(command),
    env: mergeEnvironments(env, ...measured.parts.map((part) => part.env), {
      PATH: path,
      ...(/\bmake\b/.test(test.script) && { MAKEFLAGS: `-k ${launch.env.MAKEFLAGS ?? ''}` }),
      [failedStepsVariable]: failedSteps,
    }),
    coverage: measured.read,
    failedSteps: () => readFailedSteps(failedSteps),
    finished: async () =>
      (await Promise.all(parts.map(async (part) => part.finished?.() ?? 0))).reduce(
        (sum, each) => sum + each,
        printed,
      ),
    pipes,
    onData(data) {
      lines.add(data)
      if (!byLine) show(data)
    },
    async readings() {
      lines.end()
      const read = async (anyOutput: boolean) => {
        const readers = parts.filter(({ runner }) => Boolean(runner.readsAnyOutput) === anyOutput)
        return (await Promise.all(readers.map((part) => part.read()))).flat()
      }
      // Whatever wrote a report may have printed the same results too.
      const reported = await read(false)
      return reported.length > 0 ? reported : read(true)
    },
  }
}
