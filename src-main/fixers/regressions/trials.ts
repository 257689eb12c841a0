import { sha256 } from '../../core/bytes.ts'
import type { CheckResult } from '../../core/check.ts'
import type { Files } from '../../core/history.ts'
import type { EditSession, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import { type FileEdit, REGULAR_FILE } from '../../core/revision.ts'
import { alignedTo } from '../../proof/cases/identity.ts'
import { runners } from '../../runners/registry.ts'
import type { Sighting } from './bisect.ts'
import { type Breadth, type Failure, selectionOf, unknown } from './failures.ts'

const SLACK_MS = 15_000
const TIMES_THE_LONGEST = 4

export class TimeUp extends Error {}

const declaresDependencies = (path: string) =>
  runners.some(({ dependencies }) => dependencies?.files.test(path))

const editsOf = (files: Files): FileEdit[] =>
  [...files].map(([path, file]) => {
    const mode = file?.mode ?? REGULAR_FILE
    return { path, base: null, next: file?.bytes ?? null, baseMode: mode, mode }
  })

/** Runs failing tests on other versions of the project, in a workspace of its own. */
export class Trials {
  /** How many times the tests were run. */
  runs = 0
  breadth: Breadth = 'cases'
  readonly #editSession: EditSession
  readonly #today: CheckResult
  readonly #deadline: number
  readonly #seen = new Map<string, Sighting>()
  #workspace: Workspace | undefined
  #longestMs: number

  constructor(editSession: EditSession, today: CheckResult, deadline: number) {
    this.#editSession = editSession
    this.#today = today
    this.#deadline = deadline
    this.#longestMs = today.outcome === 'timed_out' ? 0 : today.durationMs
  }

  checkTime(): void {
    this.#editSession.signal.throwIfAborted()
    if (Date.now() >= this.#deadline) throw new TimeUp()
  }

  /**
   * What `failure` does on `files`. The `others` run with it, so that asking about them later costs nothing.
   * `on` names the version in the run's timeline.
   */
  async see(files: Files, failure: Failure, others: readonly Failure[], { again = false, on = '' } = {}) {
    const hashes = [...files].map(([path, file]) => `${path}\0${file?.mode}\0${file && sha256(file.bytes)}`)
    const version = sha256(hashes.sort().join('\0'))
    const keyOf = ({ name }: Failure) => `${version} ${this.breadth} ${name}`
    if (again || !this.#seen.has(keyOf(failure))) {
      const asked = [...new Set([failure, ...others])]
      const run = await this.#run(files, asked)
      for (const each of asked) this.#seen.set(keyOf(each), run ? each.seenIn(run) : unknown)
      if (on)
        this.#note(
          on,
          asked.map((each) => this.#seen.get(keyOf(each))!),
        )
    }
    return this.#seen.get(keyOf(failure))!
  }

  #note(version: string, sightings: Sighting[]): void {
    const results = [...Map.groupBy(sightings, ({ status }) => status)].map(
      ([status, { length }]) => `${length} ${status === 'unknown' ? 'gave no result' : status}`,
    )
    const text = `Ran what fails today on ${version}: ${results.join(', ')}`
    this.#editSession.note({ kind: 'step', outcome: 'ok', text })
  }

  async #run(files: Files, failures: readonly Failure[]): Promise<CheckResult | null> {
    this.checkTime()
    const { checks } = this.#editSession
    const workspace = (this.#workspace ??= await this.#editSession.fork())
    const isInstalled = (path: string) =>
      workspace.linkedFolders.some((folder) => path.startsWith(`${folder}/`))
    try {
      await workspace.setEdits(editsOf(files).filter(({ path }) => !isInstalled(path)))
    } catch (error) {
      if (error instanceof Refusal) return null
      throw error
    }
    const left = AbortSignal.timeout(Math.max(0, Math.ceil(this.#deadline - Date.now())))
    const signal = AbortSignal.any([this.#editSession.signal, left])
    const build = checks.kinds.includes('build') ? await checks.run('build', workspace, { signal }) : null
    const only = selectionOf(failures, this.breadth)
    const timeLimitMs = TIMES_THE_LONGEST * this.#longestMs + SLACK_MS
    const run = await checks.run('test', workspace, { signal, timeLimitMs, ...(only && { only }) })
    this.#editSession.signal.throwIfAborted()
    if (left.aborted) throw new TimeUp()
    this.runs++
    if (run.outcome !== 'timed_out') this.#longestMs = Math.max(this.#longestMs, run.durationMs)
    // Nothing is installed for old code, so it gets a second chance with what is declared today.
    if (run.outcome === 'missing_dependencies' && files.keys().some(declaresDependencies))
      return this.#run(new Map([...files].filter(([path]) => !declaresDependencies(path))), failures)
    const isStale = build && build.outcome !== 'passed' && run.outcome !== 'passed'
    // After a build that failed, a test may have failed on what an earlier build left.
    if (isStale) return { ...run, tests: run.tests.filter(({ status }) => status === 'passed') }
    return run.partial ? run : alignedTo(this.#today, run)
  }
}
