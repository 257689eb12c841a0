import { glob, mkdir, realpath, rm, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { pathInside, readText } from '../platform/files.ts'
import { type Environment, mergeEnvironments, requireOption } from '../sandbox/environment.ts'
import { type Launch, reporterFile } from '../sandbox/launch.ts'
import { lineSplitter } from '../sandbox/output.ts'
import { cargoReader, findCrates } from './readers/cargo.ts'
import { goModuleName, goReader } from './readers/go.ts'
import { readJunit } from './readers/junit.ts'
import type { LineReader, Reading } from './readers/reading.ts'
import { readReports } from './readers/records.ts'
import { tapReader } from './readers/tap.ts'
import { cargoCommand, goCommand, pytestCommand, pytestOptions } from './runner-flags.ts'
import type { Selection } from './selection.ts'
import type { TestCommand } from './test-command.ts'

/** A command set up to give per-test results. */
export interface Instrumented {
  command: string
  env: Environment
  partial: boolean
  /** Takes the terminal's output, and passes on what a person should see. */
  onData: (data: string) => void
  readings(): Promise<Reading[]>
}

/** Regular files inside the workspace, whatever links a check has left there. */
async function matchingFiles(pattern: string, cwd: string): Promise<string[]> {
  const entries = await Array.fromAsync(glob(pattern, { cwd, withFileTypes: true }))
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => realpath(join(entry.parentPath, entry.name)))
  return (await Promise.all(files)).filter((file) => pathInside(cwd, file) !== null).sort()
}

async function outputReader(
  test: TestCommand,
  cwd: string,
  show: (data: string) => void,
): Promise<LineReader | null> {
  if (test.framework === 'go') return goReader(goModuleName(await readText(join(cwd, 'go.mod'))), show)
  if (test.framework === 'cargo') return cargoReader(await findCrates(cwd))
  return test.reportsToFile ? null : tapReader(null)
}

export async function instrument(
  test: TestCommand,
  { cwd, folder, env }: Launch,
  job: { junitFile: string | null; selection: Selection | null; show: (data: string) => void },
): Promise<Instrumented> {
  const { junitFile, selection, show } = job
  if (junitFile) {
    for (const stale of await matchingFiles(junitFile, cwd)) await rm(stale)
    const readings = async () => readJunit({ files: await matchingFiles(junitFile, cwd), framework: 'junit' })
    return { command: test.command, env: {}, partial: false, onData: show, readings }
  }

  const reports = join(folder, 'reports')
  await mkdir(reports)
  if (selection) {
    const [wanted, skipped] = [selection.wanted, selection.skipped].map((files) =>
      files.map((file) => join(cwd, file)),
    )
    await writeFile(join(reports, 'selection.json'), JSON.stringify({ wanted, skipped }))
  }
  const preload = requireOption(reporterFile('preload.cjs'))
  const reader = await outputReader(test, cwd, show)
  const lines = reader && lineSplitter((line) => reader.line(line))
  const isGo = test.framework === 'go'
  const command = isGo ? goCommand(test.command, selection) : cargoCommand(pytestCommand(test.command))
  const shims = (isGo ? ['bin/node', 'bin/go'] : ['bin/node']).map(reporterFile)

  return {
    command,
    env: {
      ...mergeEnvironments({ NODE_OPTIONS: env.NODE_OPTIONS ?? '' }, { NODE_OPTIONS: preload }),
      COUNTERSIGN_PRELOAD: preload,
      COUNTERSIGN_REPORTS: reports,
      PYTEST_ADDOPTS: `${env.PYTEST_ADDOPTS ?? ''} ${pytestOptions(join(reports, 'pytest.xml'), cwd, selection)}`,
      ...(process.platform !== 'win32' && { PATH: [...shims, env.PATH].join(delimiter) }),
    },
    partial: selection !== null && !['cargo', 'exit-code'].includes(test.framework),
    onData(data) {
      lines?.add(data)
      if (!isGo) show(data)
    },
    async readings() {
      lines?.end()
      const pytest = await readJunit({
        files: await matchingFiles('pytest*.xml', reports),
        framework: 'pytest',
      })
      const written = [...(await readReports(reports)), ...pytest]
      // Whatever wrote a report may have printed the same results as TAP.
      const printed = written.length > 0 && !test.reportsToFile ? null : reader?.finish()
      return printed ? [printed, ...written] : written
    },
  }
}
