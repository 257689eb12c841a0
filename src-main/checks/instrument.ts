import { glob, mkdir, realpath, rm, writeFile } from 'node:fs/promises'
import { delimiter, join, posix } from 'node:path'
import { type Environment, mergeEnvironments, requireOption } from './environment.ts'
import { pathInside, readText } from './files.ts'
import { type Launch, reporterFile } from './launch.ts'
import { lineSplitter } from './output.ts'
import { cargoReader, findCrates } from './readers/cargo.ts'
import { goModuleName, goReader } from './readers/go.ts'
import { readJunit } from './readers/junit.ts'
import type { LineReader, Reading } from './readers/reading.ts'
import { readReports } from './readers/records.ts'
import { tapReader } from './readers/tap.ts'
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

const quoted = (text: string) => `'${text.replaceAll("'", `'"'"'`)}'`

function pytestOptions(xml: string, cwd: string, selection: Selection | null): string {
  const ignored = selection?.skipped.filter((file) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(file)) ?? []
  const flags = [
    `--junitxml=${xml}`,
    '-o',
    'junit_family=xunit1',
    '--continue-on-collection-errors',
    '--maxfail=0',
  ]
  // The environment has a size limit, and running more tests is harmless.
  return [...flags, ...ignored.slice(0, 500).map((file) => `--ignore=${join(cwd, file)}`)]
    .map(quoted)
    .join(' ')
}

const pytestCall =
  /((?:^|[;&|(])\s*(?:\w+=\S* +)*(?:\S+ (?:run )?-m |\w+ run |\S*[\\/])?pytest)(?= |$)([^&|;]*)/g

/** Each call gets a report of its own, in place of any that it asks for. pytest expands the variable. */
function pytestCommand(command: string): string {
  let calls = 0
  return command.replace(pytestCall, (_, program: string, flags: string) => {
    const kept = flags.replace(/ --junit-?xml[= ]("[^"]*"|'[^']*'|\S+)/g, '')
    return `${program} "--junitxml=$COUNTERSIGN_REPORTS/pytest-${calls++}.xml"${kept}`
  })
}

function goCommand(command: string, selection: Selection | null): string {
  const folders = new Set(
    selection?.wanted.filter((file) => file.endsWith('_test.go')).map((file) => `./${posix.dirname(file)}`),
  )
  const plain = folders.size > 0 && [...folders].every((folder) => /^[\w./-]+$/.test(folder))
  const narrowed =
    plain && /^go test [^&|;]*\.\/\.\.\.$/.test(command)
      ? command.replace('./...', [...folders].join(' '))
      : command
  return narrowed.replace(/\bgo test\b/g, 'go test -json -count=1')
}

/** Cargo stops at the first test program that fails, and when quiet it names no test. */
const cargoCommand = (command: string) =>
  command.replace(/\bcargo(?: \+\S+)? test\b([^&|;]*)/g, (whole, flags: string) => {
    const kept = flags.replace(/ (-q|--quiet|--no-fail-fast|--nocapture|--no-capture)(?= |$)/g, '')
    return `${whole.slice(0, whole.length - flags.length)} --no-fail-fast${kept}`
  })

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
