// The project's own runner, kept loaded between runs. Unlike the harness, it reads the code from disk.
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { jsonLine, MARK } from '../../../resources/repair/protocol.mjs'
import type { CheckResult, TestResult } from '../../core/check.ts'
import type { SandboxedProcess, Workspace } from '../../core/ports.ts'
import { runnerFile } from '../../runners/files.ts'
import { emptyReading, type Reading } from '../../runners/reading.ts'
import { runners } from '../../runners/registry.ts'
import { mergeReadings } from '../../runners/results.ts'
import { stepsOf } from '../../runners/shell.ts'
import type { HarnessHost } from './harness-process.ts'

export interface ResidentRequest {
  /** The files that differ from the last run's. */
  changed: string[]
  files: string[]
  cases: TestResult[] | null
  bail: boolean
  timeLimitMs: number
}

type Reply = Pick<Reading, 'tests' | 'loadErrors'> | 'died' | 'hung'

/** The variables and arguments of the one plain call of the runner in the script, or null if it has no such call. */
function callIn(script: string, calledBy: RegExp) {
  const [call = '', ...more] = stepsOf(script).filter((step) => calledBy.test(step))
  if (more.length > 0 || /[|;&$`<>()*]/.test(call) || /(^|[\s(])cd /.test(script)) return null
  const words = (call.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''))
  const at = words.findIndex((word) => calledBy.test(word))
  const settings = words.slice(0, at).filter((word) => !/^(cross-env|npx|pnpm|yarn|exec)$/.test(word))
  if (at < 0 || !settings.every((word) => /^\w+=/.test(word))) return null
  const env = Object.fromEntries(settings.map((word) => word.split(/=(.*)/s).slice(0, 2))) as Record<
    string,
    string
  >
  return { env, args: words.slice(at + 1) }
}

export class ResidentRunner {
  readonly #host: HarnessHost
  readonly #workspace: Workspace
  readonly #results: CheckResult
  readonly #env: Record<string, string>
  #child: SandboxedProcess | null = null
  #onReply: (reply: Reply) => void = () => {}
  /** What the first run of a process takes, which compiles everything. */
  #firstRunMs: number

  private constructor(
    host: HarnessHost,
    workspace: Workspace,
    results: CheckResult,
    env: Record<string, string>,
  ) {
    this.#host = host
    this.#workspace = workspace
    this.#results = results
    this.#env = env
    this.#firstRunMs = results.durationMs
  }

  /** null for a runner that can't stay loaded, or a command that does more than call it. */
  static for(host: HarnessHost, workspace: Workspace, results: CheckResult): ResidentRunner | null {
    const { resident, calledBy } = runners.find(({ id }) => id === results.framework) ?? {}
    const call = resident && calledBy && callIn(host.checks.test?.script ?? '', calledBy)
    if (!call) return null
    const COUNTERSIGN_RESIDENT = JSON.stringify({ adapter: runnerFile(resident), args: call.args })
    const COUNTERSIGN_HARNESS = runnerFile('node/resident.mjs')
    return new ResidentRunner(host, workspace, results, {
      ...call.env,
      COUNTERSIGN_RESIDENT,
      COUNTERSIGN_HARNESS,
    })
  }

  async #start(): Promise<SandboxedProcess> {
    const script = process.platform === 'win32' ? '%COUNTERSIGN_HARNESS%' : '$COUNTERSIGN_HARNESS'
    const { checks, signal } = this.#host
    const child = await checks.start(`node "${script}"`, this.#workspace, { signal, env: this.#env })
    const reply = (answer: Reply) => this.#child === child && this.#onReply(answer)
    child.stderr.resume()
    createInterface({ input: child.stdout }).on(
      'line',
      (line) => line.startsWith(MARK) && reply(readReply(line)),
    )
    void child.exited.then(() => {
      reply('died')
      if (this.#child === child) this.#child = null
    })
    return child
  }

  async #ask({ changed, files, cases, bail, timeLimitMs }: ResidentRequest): Promise<CheckResult | null> {
    const { root, projectRoot } = this.#workspace
    const [isFirst, startedAt] = [this.#child === null, performance.now()]
    const child = (this.#child ??= await this.#start())
    const { promise, resolve } = Promise.withResolvers<Reply>()
    const timer = setTimeout(resolve, timeLimitMs + (isFirst ? 2 * this.#firstRunMs : 0), 'hung')
    this.#onReply = resolve
    const absolute = (paths: string[]) => paths.map((path) => join(root, path).replaceAll('\\', '/'))
    const titles = cases?.map(({ name }) => name.split(' > ').at(-1))
    child.stdin.write(jsonLine({ changed: absolute(changed), files: absolute(files), titles, bail }))
    const reply = await promise
    clearTimeout(timer)
    if (typeof reply === 'string') await this.close()
    if (reply === 'died') return null
    const durationMs = Math.round(performance.now() - startedAt)
    const { failedSteps: _steps, ...known } = { ...this.#results, partial: true, durationMs, output: '' }
    if (reply === 'hung') return { ...known, outcome: 'timed_out', tests: [], loadErrors: [] }
    if (isFirst) this.#firstRunMs = durationMs
    const reading = { ...emptyReading(known.framework), ...reply }
    const { tests, loadErrors } = mergeReadings([reading], {
      roots: [root, projectRoot],
      exitCode: 0,
      output: '',
    })
    const fails = loadErrors.length > 0 || tests.some(({ status }) => status === 'failed')
    return { ...known, outcome: fails ? 'failed' : 'passed', tests, loadErrors }
  }

  /** null when the process died. */
  run(request: ResidentRequest): Promise<CheckResult | null> {
    return this.#host.checks.inTurn(this.#host.signal, () => this.#ask(request))
  }

  async close(): Promise<void> {
    const child = this.#child
    this.#child = null
    child?.kill()
    await child?.exited
  }
}

/** A test may write anything to the same pipe. */
function readReply(line: string): Reply {
  try {
    const { tests, loadErrors } = JSON.parse(line.slice(MARK.length)) as Reading
    return { tests: [...tests], loadErrors: [...loadErrors] }
  } catch {
    return 'died'
  }
}
