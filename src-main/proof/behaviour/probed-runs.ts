// Runs the project's own test command with probes in its sources, so that they load as its tests load them.
import { randomUUID } from 'node:crypto'
import { mkdtemp, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { bytesOf } from '../../core/bytes.ts'
import type { CheckOptions } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { Probes } from '../../languages/declarations/declaration.ts'
import { declarationJobs } from '../../languages/declarations/jobs.ts'
import { appFile } from '../../platform/app-files.ts'
import { readText } from '../../platform/files.ts'
import { matchingFiles } from '../../runners/files.ts'
import { recordsIn } from '../../runners/recordings.ts'
import type { CachedCheckRunner } from '../cached-check-runner.ts'
import type { SourceFile } from './changed-declarations.ts'
import { type Outcome, outcomeSchema } from './outcome.ts'
import type { Mark } from './plan.ts'
import type { Compound } from './value.ts'

const POLL_MS = 25
/** How many times an input's own limit a process may be silent, before it is taken to be stuck for good. */
const SILENCES = 40

/** One version of the code, with what is to be probed in it. */
export interface Side {
  edits: readonly FileEdit[]
  files: SourceFile[]
  /** By path, and then by name. */
  ids: Map<string, Probes['ids']>
  marks: Mark[]
}

export interface Trial {
  id: string
  input: Compound
}

export interface Answer {
  outcome: Outcome
  /** The changed statements that it reached. */
  marks: string[]
}

export interface ReplayJob {
  trials: Trial[]
  /** Each input is given this many times, with other random numbers each time. */
  repeats: number
  seed: number
  /** The processor time after which a call is taken to hang. */
  limitMs: number
  /** No input is begun once the inputs have taken this long. */
  withinMs: number
  /** The test file that is replaced, and what takes its place. */
  driver: { path: string; textFor: (probes: Pick<Probes, 'folder' | 'runtime' | 'token'>) => string }
}

const preload = `--require ${JSON.stringify(appFile('resources/behaviour/preload.cjs'))}`

const lineSchema = z.object({ index: z.int(), outcome: outcomeSchema, marks: z.array(z.string()) })

export class ProbedRuns implements AsyncDisposable {
  /** Tests load what the build makes. */
  needsBuild = false
  readonly #checks: CachedCheckRunner
  readonly #signal: AbortSignal
  readonly #folders: string[] = []

  constructor(checks: CachedCheckRunner, signal: AbortSignal) {
    this.#checks = checks
    this.#signal = signal
  }

  async #prepare(side: Side, mode: Probes['mode'], job: object) {
    const { workspace, runner } = this.#checks.setup
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'csign-run-')))
    this.#folders.push(folder)
    // Runners keep what they compile by its text, so the same probes should have the same text.
    const token = this.needsBuild ? randomUUID() : mode
    const common = { mode, token, folder, runtime: appFile('resources/behaviour') }
    await writeFile(join(folder, 'job.json'), JSON.stringify({ ...job, mode, token }))
    await this.#checks.load(side.edits)
    for (const { path, text } of side.files) {
      const probes = {
        ...common,
        ids: side.ids.get(path) ?? {},
        marks: side.marks.filter((each) => each.path === path),
      }
      await workspace.write(
        path,
        bytesOf(await declarationJobs.run('withProbes', [path, text, probes], this.#signal)),
      )
    }
    const build = () => this.needsBuild && runner.run('build', workspace, { signal: this.#signal })
    return { ...common, build }
  }

  #tests(folder: string, testFiles: string[], options: Pick<CheckOptions, 'signal' | 'sealed'>) {
    const { workspace, runner } = this.#checks.setup
    const env = {
      COUNTERSIGN_BEHAVIOUR: folder,
      COUNTERSIGN_BEHAVIOUR_PRELOAD: preload,
      NODE_OPTIONS: preload,
    }
    return runner.run('test', workspace, {
      ...options,
      env,
      writable: [folder],
      only: { testFiles, changedFiles: [] },
    })
  }

  /** What each process wrote while the tests ran. No test's result is looked at. */
  async record(side: Side, watched: Record<string, boolean>, testFiles: string[], withinMs: number) {
    const { folder, build } = await this.#prepare(side, 'record', { watched })
    await build()
    const files = () => matchingFiles('*.records', folder)
    const enough = new AbortController()
    const run = this.#tests(folder, testFiles, { signal: AbortSignal.any([this.#signal, enough.signal]) })
    const watch = async () => {
      await sleep(withinMs, null, { signal: enough.signal })
      const hasInputs = async (file: string) => (await readFile(file, 'utf8')).includes('"mark"')
      while (!(await Promise.all((await files()).map(hasInputs))).includes(true))
        await sleep(10 * POLL_MS, null, { signal: enough.signal })
    }
    await Promise.race([run, watch().catch(() => {})]).finally(() => enough.abort())
    const isPartial = (await run).outcome === 'cancelled'
    this.#signal.throwIfAborted()
    return { isPartial, texts: await Promise.all((await files()).map((file) => readFile(file, 'utf8'))) }
  }

  /** One process's answers, to the first of the trials. null if it never came as far as the first. */
  async #answers(side: Side, { driver, withinMs, trials, ...job }: ReplayJob) {
    const prepared = await this.#prepare(side, 'replay', job)
    const { folder } = prepared
    await this.#checks.setup.workspace.write(driver.path, bytesOf(driver.textFor(prepared)))
    await prepared.build()
    await writeFile(join(folder, 'inputs.json'), JSON.stringify(trials))
    const ended = new AbortController()
    const signal = AbortSignal.any([this.#signal, ended.signal])
    const run = this.#tests(folder, [driver.path], { signal, sealed: true }).finally(() => ended.abort())
    const file = join(folder, 'outcomes')
    let [size, readyAt, heardAt, isLate] = [0, Infinity, Infinity, false]
    const watch = async () => {
      while (!signal.aborted && !isLate && performance.now() - heardAt < SILENCES * job.limitMs) {
        await sleep(POLL_MS)
        const now = (await stat(file).catch(() => null))?.size ?? 0
        if (now > size)
          [size, heardAt, readyAt] = [now, performance.now(), Math.min(readyAt, performance.now())]
        if (await stat(join(folder, 'done')).catch(() => null)) return
        isLate = performance.now() - readyAt > withinMs
      }
    }
    const [{ outcome }] = await Promise.all([run, watch().finally(() => ended.abort())])
    this.#signal.throwIfAborted()
    const text = await readText(file)
    const answers: Answer[] = recordsIn(text ?? '', lineSchema).filter(({ index }, at) => index === at)
    const tookMs = Math.max(0, performance.now() - readyAt)
    return text
      ? { answers, tookMs, isLate, how: outcome === 'cancelled' ? ('hangs' as const) : ('crashes' as const) }
      : null
  }

  /** Answers to the trials, as far as the time allows. An input that ends its process costs a new start. */
  async replay(side: Side, job: ReplayJob): Promise<Answer[]> {
    const answers: Answer[] = []
    const bare = (how: Outcome['how']): Answer => ({ outcome: { how, changed: [], calls: [] }, marks: [] })
    let { withinMs } = job
    while (answers.length < job.trials.length) {
      const trials = job.trials.slice(answers.length)
      const startedAt = performance.now()
      const run = withinMs > 0 && (await this.#answers(side, { ...job, trials, withinMs }))
      if (run === null) return [...answers, ...trials.map(() => bare('unloaded'))]
      if (run) answers.push(...run.answers)
      if (!run || run.isLate) break
      if (run.answers.length < trials.length) answers.push(bare(run.how))
      withinMs -= trials.length === job.trials.length ? run.tookMs : performance.now() - startedAt
    }
    return answers
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#folders.map((folder) => rm(folder, { recursive: true, force: true })))
  }
}
