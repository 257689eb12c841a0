import { realpath } from 'node:fs/promises'
import { type CheckKind, checkKinds, type CheckResult, type CheckSettings } from '../core/check.ts'
import type { CheckOptions, CheckRunner, Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { folderName, withLock } from '../platform/lock.ts'
import { runCommand } from '../sandbox/command.ts'
import { projectVariables } from '../sandbox/environment.ts'
import type { PreparedProject } from '../sandbox/launch.ts'
import { startProcess } from '../sandbox/start.ts'
import type { Selection } from './adapter.ts'
import { denialIn } from './denials.ts'
import { notRun } from './not-run.ts'
import { prepareProject } from './prepare.ts'
import { importFollower, reportedAs, testsReaching } from './reach.ts'
import { runners } from './registry.ts'
import { runCheck } from './run-check.ts'
import { selectTests } from './selection.ts'
import { describeTestCommand, type TestCommand } from './test-command.ts'

/** Widens a selection that missed: a case's name may differ between runs, and a file may hold no test. */
async function runSelected(
  run: (selection: Selection | null) => Promise<CheckResult>,
  selection: Selection | null,
): Promise<CheckResult> {
  const result = await run(selection)
  if (!selection || !result.partial) return result
  const asked = new Set(selection.cases?.map(({ id }) => id))
  // Runners call a test skipped when it was only not asked for.
  const tests = result.tests.filter(
    ({ id, status }) => !selection.cases || status !== 'skipped' || asked.has(id),
  )
  if (result.outcome !== 'passed' && result.outcome !== 'failed') return { ...result, tests }
  if (selection.bail && tests.some(({ status }) => status === 'failed')) return { ...result, tests }
  const ran = new Set(tests.filter(({ status }) => status !== 'skipped').map(({ id }) => id))
  const unloaded = new Set(result.loadErrors.map(({ file }) => file))
  const crashed = unloaded.has(null) && result.tests.length === 0
  const missed = selection.cases?.some(
    ({ id, file, status }) => status !== 'skipped' && !ran.has(id) && !unloaded.has(file) && !crashed,
  )
  if (missed) return runSelected(run, { ...selection, cases: null })
  const foundNone =
    result.exitCode === 0 || runners.some(({ noTestsExitCode }) => noTestsExitCode === result.exitCode)
  return tests.length === 0 && foundNone ? run(null) : { ...result, tests }
}

/** What the real folder has built may be stale, and what a check builds there lasts only as long as the check. */
function builtFirst(project: PreparedProject): PreparedProject {
  const { commands, setUp } = project.settings
  const steps = [commands.build, setUp].flatMap((command) => (command ? [`(\n${command}\n)`] : []))
  return { ...project, settings: { ...project.settings, setUp: steps.join(' && ') || null } }
}

function sealed(project: PreparedProject): PreparedProject {
  if (project.sandbox === 'none') throw new Error('A sealed run needs a sandbox.')
  const closed = { allowNetwork: false, ports: [], setUp: null, tearDown: null }
  return { ...project, settings: { ...project.settings, ...closed } }
}

/** Where the command shows no runner, the cases of an earlier run tell that there is one. */
const canSelect = ({ called }: TestCommand, { cases = [] }: NonNullable<CheckOptions['only']>) =>
  called.length > 0 ? called.some(({ selects }) => selects !== 'nothing') : cases.length > 0

export async function createCheckRunner(given: {
  root: string
  home: string
  settings: CheckSettings
  /** Clones of one project share their services, and so their turns. */
  projectId?: string
}): Promise<CheckRunner> {
  const { home, settings } = given
  const { commands, junitFile } = settings
  const root = await realpath(given.root)
  const [{ variables, missingFiles }, test] = await Promise.all([
    projectVariables(root, settings),
    commands.test ? describeTestCommand(commands.test, root, junitFile) : null,
  ])
  const project = await prepareProject({ root, home, settings }, variables, test?.called ?? [])
  const follow = importFollower()
  const serial = settings.serial ?? settings.ports.length > 0

  const canRunInFolder =
    project.sandbox !== 'none' && !junitFile && !test?.called.some(({ reportsInProject }) => reportsInProject)

  const inTurn: CheckRunner['inTurn'] = (signal, work) =>
    serial ? withLock(home, `serial-${folderName(given.projectId ?? root)}`, work, signal) : work()

  async function run(kind: CheckKind, workspace: Workspace, options: CheckOptions): Promise<CheckResult> {
    const command = commands[kind]
    if (!command) {
      throw new Refusal('not_found', `This project has no ${kind} command. Add one in its check settings.`)
    }
    const { signal, only, debugging = false } = options
    const check = { kind, command, test: kind === 'test' ? test : null, missingEnvFiles: missingFiles }
    if (options.inFolder && !canRunInFolder) throw new Error('This check cannot run on the real folder.')
    const prepared = options.sealed ? sealed(project) : options.inFolder ? builtFirst(project) : project
    const once = (selection: Selection | null) =>
      runCheck(prepared, { ...check, selection }, workspace, options)
    const selection =
      only && check.test && canSelect(check.test, only)
        ? await selectTests(follow, workspace, only, debugging)
        : null
    try {
      return await inTurn(signal, async () => {
        options.onStart?.()
        if (!debugging) return runSelected(once, selection)
        const build = commands.build && {
          ...check,
          kind: 'build' as const,
          command: commands.build,
          test: null,
        }
        const built = build && (await runCheck(project, { ...build, selection: null }, workspace, options))
        const result = await once(selection)
        const isBuilt = !built || built.outcome === 'passed' || result.outcome === 'passed'
        return isBuilt ? result : { ...result, output: `The build fails:\n${built.output}\n${result.output}` }
      })
    } catch (error) {
      // Cancelled while it waited, it gives the result of a check that never started.
      if (signal.aborted) return once(null)
      throw error
    }
  }

  const closed = { ...settings, allowNetwork: false, ports: [] }
  let forCommands: Promise<PreparedProject> | undefined

  return {
    sandboxed: project.sandbox !== 'none',
    dependencyFolders: project.tools.flatMap(({ shown = [] }) => shown),
    async command(...args) {
      forCommands ??= prepareProject({ root, home, settings: closed }, {}, test?.called ?? [])
      return runCommand(await forCommands, ...args)
    },
    kinds: checkKinds.filter((kind) => commands[kind]),
    test: test && { command: test.command, script: test.script, framework: test.framework },
    serial,
    inTurn,
    run,
    start: (command, workspace, options) => startProcess(project, command, workspace, options),
    async testsReaching(workspace, files) {
      const reaching = await testsReaching(follow, workspace, files)
      return new Map([...reaching].map(([file, tests]) => [file, [...new Set(tests.map(reportedAs))]]))
    },
    canSeal: project.sandbox !== 'none',
    canRunInFolder,
    denialIn: (...args) => denialIn(project, ...args),
    notRun: (...args) => notRun(follow, ...args),
  }
}
