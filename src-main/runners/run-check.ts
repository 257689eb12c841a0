import type { CheckKind, CheckResult } from '../core/check.ts'
import type { CheckOptions, Workspace } from '../core/ports.ts'
import { firstFew } from '../core/words.ts'
import { type Launch, prepareLaunch, type PreparedProject } from '../sandbox/launch.ts'
import { recordOutput } from '../sandbox/output.ts'
import { isListening } from '../sandbox/profiles/ports.ts'
import { describeStop, type Exit, runInPty, shellArgv } from '../sandbox/pty.ts'
import { isSwitchedOff } from '../sandbox/sandbox.ts'
import { supervise } from '../sandbox/supervise.ts'
import type { Selection } from './adapter.ts'
import { hiddenTool, missingDependencies, unreachableService } from './diagnose.ts'
import { instrument, type Instrumented } from './instrument.ts'
import { reportingEverything } from './linters/going-on.ts'
import { emptyReading } from './reading.ts'
import { mergeReadings, pathShortener } from './results.ts'
import type { TestCommand } from './test-command.ts'

export interface Check {
  kind: CheckKind
  command: string
  /** null for lint, typecheck and build. */
  test: TestCommand | null
  selection: Selection | null
  missingEnvFiles: string[]
}

type Conclusion = Pick<CheckResult, 'outcome' | 'problem'> & Partial<CheckResult>

const DEFAULT_TIME_LIMIT_SECONDS = 15 * 60
const COUNT_EVERY_MS = 1000
const TOOL_LIMIT_MS = 120_000
const TEAR_DOWN_LIMIT_MS = 30_000

const notReady = (problem: string): Conclusion => ({ outcome: 'environment_not_ready', problem })

async function whyNotStart(
  { settings }: PreparedProject,
  { missingEnvFiles }: Check,
): Promise<string | null> {
  if (missingEnvFiles.length > 0) {
    return `The env file ${firstFew(missingEnvFiles)} can't be read. Create it, or take it out of the project's check settings.`
  }
  // The set-up command may be what starts the service.
  const listening = settings.setUp ? [] : await Promise.all(settings.ports.map(isListening))
  const closed = settings.ports.filter((_, index) => listening[index] === false)
  if (closed.length === 0) return null
  return `Nothing is listening on port ${closed.join(', ')}. Start the service, or take the port out of the project's check settings.`
}

async function conclude(result: CheckResult, project: PreparedProject, { test }: Check): Promise<Conclusion> {
  const anyFailed = result.loadErrors.length > 0 || result.tests.some(({ status }) => status === 'failed')
  if (result.exitCode === 0 && !anyFailed) return { outcome: 'passed', problem: null }
  const hidden = await hiddenTool(result, project)
  if (hidden) return notReady(hidden)
  const missing = await missingDependencies(result, project.root)
  // A suite that can't run leaves the results of the others standing, and `notRun` tells what it cost.
  if (missing && test?.severalSuites && result.tests.some(({ status }) => status === 'passed'))
    return {
      outcome: 'failed',
      problem: null,
      loadErrors: result.loadErrors.filter(({ file }) => file !== null),
      failedSteps: [...(result.failedSteps ?? []), `a suite (${missing})`],
    }
  if (missing) return { outcome: 'missing_dependencies', problem: missing }
  const unreachable = unreachableService(result)
  return unreachable ? notReady(unreachable) : { outcome: 'failed', problem: null }
}

/** Tear-down runs even when the check was stopped, then in a sandbox of its own. */
async function runWithServices(
  project: PreparedProject,
  launch: Launch,
  { command, env, onData }: Pick<Instrumented, 'command' | 'env' | 'onData'>,
  options: { signal: AbortSignal; timeLimitMs: number; services: boolean; pipes: boolean },
): Promise<Exit & { setUp: boolean }> {
  const { setUp = null, tearDown = null } = options.services ? project.settings : {}
  const first = await supervise(project, launch, { command, env, setUp, tearDown })
  const ending = await runInPty(first.program, { ...options, onData }).finally(() => first[Symbol.dispose]())
  const stages = await first.stages()
  if (tearDown && !stages.tornDown) {
    using second = await supervise(project, launch, { command: tearDown })
    await runInPty(second.program, {
      signal: new AbortController().signal,
      timeLimitMs: TEAR_DOWN_LIMIT_MS,
      onData,
    })
  }
  return { ...ending, setUp: stages.setUp }
}

function countWhileRunning(instrumented: Instrumented, tell: (finished: number) => void): Disposable {
  let running = true
  const timer = setInterval(async () => {
    // The reports may be removed while they are read.
    const finished = await instrumented.finished().catch(() => 0)
    if (running && finished > 0) tell(finished)
  }, COUNT_EVERY_MS)
  return {
    [Symbol.dispose]() {
      running = false
      clearInterval(timer)
    },
  }
}

export async function runCheck(
  project: PreparedProject,
  check: Check,
  workspace: Workspace,
  options: CheckOptions,
): Promise<CheckResult> {
  const { kind, command, test, selection } = check
  const { signal } = options
  const { timeLimitSeconds, commands } = project.settings
  const unstarted: CheckResult = {
    kind,
    command,
    framework: test?.framework ?? 'exit-code',
    outcome: 'cancelled',
    problem: 'It was cancelled.',
    exitCode: null,
    durationMs: 0,
    sandbox: project.sandbox,
    ...(isSwitchedOff() && { sandboxOff: true }),
    partial: false,
    tests: [],
    loadErrors: [],
    output: '',
  }
  if (signal.aborted) return unstarted
  const obstacle = test && (await whyNotStart(project, check))
  if (obstacle) return { ...unstarted, ...notReady(obstacle) }

  await using launch = await prepareLaunch(project, workspace, options)
  using recorded = recordOutput(options.onOutput)
  const show = recorded.add
  const roots = [launch.cwd, project.root]
  const { onRead, ...lines } = options.coverage ?? { targets: [] }
  const execute = async (tool: string) => {
    const limits = { signal, timeLimitMs: TOOL_LIMIT_MS }
    return (await runInPty(launch.program(shellArgv(tool)), { ...limits, onData() {} })).exitCode === 0
  }
  const instrumented =
    test &&
    (await instrument(test, launch, {
      selection,
      show,
      coverage: { ...lines, roots, signal, cacheFolder: project.cacheFolder, execute },
      typesApart: 'typecheck' in commands,
      list: () => workspace.list(),
    }))
  const timeLimitMs = options.timeLimitMs ?? (timeLimitSeconds ?? DEFAULT_TIME_LIMIT_SECONDS) * 1000
  using _ = instrumented && options.onFinished && countWhileRunning(instrumented, options.onFinished)
  const started = performance.now()
  const isStatic = kind === 'lint' || kind === 'typecheck'
  const plain = isStatic ? await reportingEverything(command, launch) : { command, env: {} }
  const job = instrumented ?? { ...plain, onData: show }
  const { stop, setUp, ...ending } = await runWithServices(project, launch, job, {
    signal,
    timeLimitMs,
    services: test !== null,
    pipes: instrumented?.pipes ?? false,
  })
  const durationMs = Math.round(performance.now() - started)

  const readings = (await instrumented?.readings()) ?? []
  const steps = (await instrumented?.failedSteps()) ?? []
  const codes = [ending, ...steps, ...readings].map((part) => part.exitCode)
  // 127 says that a program was not found, which matters more than any other failure.
  const exitCode = codes.includes(127) ? 127 : (codes.find(Boolean) ?? ending.exitCode)
  if (instrumented && !stop) onRead?.(await instrumented.coverage())
  const output = pathShortener(roots)(recorded.text())
  const partial = selection !== null
  // A runner that should have written a report, and did not, never got as far as its tests.
  if (
    readings.length === 0 &&
    test?.called.some(({ readsAnyOutput }) => !readsAnyOutput) &&
    (exitCode !== 0 || !partial)
  ) {
    readings.push({ ...emptyReading(test.framework), cutShort: true })
  }
  const framework = readings[0]?.framework ?? (exitCode === 0 && !partial ? 'exit-code' : unstarted.framework)
  const results = framework === 'exit-code' ? {} : mergeReadings(readings, { roots, exitCode, output, steps })
  const result = {
    ...unstarted,
    ...results,
    framework,
    exitCode,
    durationMs,
    output,
    partial,
  }
  if (stop)
    return {
      ...result,
      outcome: stop.why === 'cancelled' ? 'cancelled' : 'timed_out',
      problem: describeStop(stop, timeLimitMs),
    }
  if (!setUp)
    return {
      ...result,
      ...notReady(
        "The set-up command failed, or an opened port can't be used. Read the output, and correct the project's check settings.",
      ),
    }
  return { ...result, ...(await conclude(result, project, check)) }
}
