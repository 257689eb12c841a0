import { createInterface } from 'node:readline'
import { jsonLine, MARK } from '../../../resources/repair/protocol.mjs'
import type { SandboxedProcess, EditSession, Workspace } from '../../core/ports.ts'
import { appFile } from '../../platform/app-files.ts'
import type { Suite } from './suite.ts'

const START_LIMIT_MS = 30_000
/** Modules that were reloaded are never all freed, so a process that has grown this large is replaced. */
const MEMORY_LIMIT_BYTES = 700 * 1024 * 1024

export type HarnessHost = Pick<EditSession, 'checks' | 'signal'>

export interface HarnessSource {
  path: string
  text: string
  fuelPoints: number[]
}

export interface HarnessRequest {
  files: string[]
  /** null runs them all. */
  tests: string[] | null
  edit?: { path: string; start: number; end: number; text: string }
  probed?: [path: string, text: string][]
  /** Stop at the first of `tests` that fails. */
  bail: boolean
  /** How many loop turns and calls one test may make. */
  fuel: number
  stepLimitMs: number
  /** No file is started after this long. */
  budgetMs?: number
}

export interface StepResult {
  id: string
  passed: boolean
  message: string
}

/** What a run of probed source adds. */
export interface ProbedStep extends StepResult {
  name: string
  crashed: boolean
  durationMs: number
  file: string
  seen: number[]
  fuelUsed: number
  /** It ran out of fuel or time, so what it used says nothing of what it needs. */
  hung: boolean
  isGroup: boolean
}

type Silence = 'died' | 'hung'

interface Reply {
  steps: StepResult[]
  last?: true
  memoryBytes?: number
}

/** resources/repair/harness.mjs in the checks' sandbox. It is started when needed, and again after it hangs. */
export class HarnessProcess {
  readonly #host: HarnessHost
  readonly #workspace: Workspace
  readonly #suite: Suite
  #child: SandboxedProcess | null = null
  #sent: readonly HarnessSource[] | null = null
  #onReply: (reply: Reply | null) => void = () => {}

  constructor(host: HarnessHost, workspace: Workspace, suite: Suite) {
    this.#host = host
    this.#workspace = workspace
    this.#suite = suite
  }

  async #start(): Promise<SandboxedProcess> {
    const flags = '--experimental-vm-modules --experimental-import-meta-resolve --no-warnings'
    // The path goes by a variable, so that no character of it means anything to the shell.
    const script = process.platform === 'win32' ? '%COUNTERSIGN_HARNESS%' : '$COUNTERSIGN_HARNESS'
    const child = await this.#host.checks.start(`node ${flags} "${script}"`, this.#workspace, {
      signal: this.#host.signal,
      env: { ...this.#suite.env, COUNTERSIGN_HARNESS: appFile('resources/repair/harness.mjs') },
    })
    child.stderr.resume()
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (this.#child === child && line.startsWith(MARK)) this.#onReply(readReply(line))
    })
    void child.exited.then(() => this.#child === child && this.#onReply(null))
    return child
  }

  /** null when the process had to be killed, or died twice. Node 20's vm modules crash now and then by themselves. */
  async run(
    sources: readonly HarnessSource[],
    request: HarnessRequest,
    limitMs: number,
  ): Promise<StepResult[] | null> {
    const { checks, signal } = this.#host
    const ask = () => checks.inTurn(signal, () => this.#ask(sources, request, limitMs))
    const first = await ask()
    const answer = first === 'died' ? await ask() : first
    return Array.isArray(answer) ? answer : null
  }

  async #ask(
    sources: readonly HarnessSource[],
    request: HarnessRequest,
    limitMs: number,
  ): Promise<StepResult[] | Silence> {
    const fresh = this.#child === null
    const child = (this.#child ??= await this.#start())
    const news = {
      suite: fresh ? this.#suite : undefined,
      sources:
        sources === this.#sent
          ? undefined
          : sources.map(({ path, text, fuelPoints }) => ({ path, text, fuelPoints })),
    }
    this.#sent = sources
    const steps: StepResult[] = []
    const { promise, resolve } = Promise.withResolvers<Reply | Silence>()
    const timer = setTimeout(resolve, limitMs + (fresh ? START_LIMIT_MS : 0), 'hung')
    this.#onReply = (reply) => {
      steps.push(...(reply?.steps ?? []))
      if (!reply || reply.last) resolve(reply ?? 'died')
    }
    child.stdin.write(jsonLine({ ...request, ...news }))
    const last = await promise
    clearTimeout(timer)
    this.#onReply = () => void this.close()
    if (typeof last === 'string' || (last.memoryBytes ?? 0) > MEMORY_LIMIT_BYTES) await this.close()
    this.#host.signal.throwIfAborted()
    return typeof last === 'string' ? last : steps
  }

  async close(): Promise<void> {
    const child = this.#child
    this.#child = null
    this.#sent = null
    child?.kill()
    await child?.exited
  }
}

/** A test's own child process may write anything to the same pipe. */
function readReply(line: string): Reply | null {
  try {
    return JSON.parse(line.slice(MARK.length)) as Reply
  } catch {
    return null
  }
}
