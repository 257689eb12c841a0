import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bytesOf } from '../../../core/bytes.ts'
import { type CheckResult, couldNotRun } from '../../../core/check.ts'
import type { CheckOptions, EditSession, Workspace } from '../../../core/ports.ts'
import { appFile } from '../../../platform/app-files.ts'
import { type Edit, edited } from '../edit.ts'
import type { Planner } from '../planner.ts'
import { laneCount, perLane } from './lanes.ts'
import {
  asObserved,
  type ObservedTest,
  type PreparedSource,
  type ProbedSource,
  type Tester,
} from './tester.ts'

const HUNG_SUITE_LIMIT_MS = 15_000

/** One lane's workspace, and what was last written to it. */
interface Copy {
  workspace: Workspace
  written: Map<string, string>
  /** The last run, which often answers the next question about the same edit. */
  last: { edit: Edit; tests: ObservedTest[]; files: (string | null)[] | null } | null
}

/** The runner may lint or type-check first, and the probes would not pass that. */
function unchecked(path: string, text: string): string {
  const typeCheckOff = /\.[cm]?tsx?$/.test(path) ? '// @ts-nocheck\n' : ''
  return text.replace(/^\uFEFF?(#!.*\r?\n)?/, `$&${typeCheckOff}/* eslint-disable */`)
}

/** Takes the line that `unchecked` adds to TypeScript back out of a stack trace. */
const withTrueLines = (test: ObservedTest): ObservedTest => ({
  ...test,
  message: test.message.replace(/(?<=\.[cm]?tsx?:)\d+/g, (line) => String(Number(line) - 1)),
})

/** Tests candidates with the project's own test command, in workspaces of its own. Slow, but it serves any runner. */
export class CommandTester implements Tester {
  readonly lanes: number
  readonly #editSession: EditSession
  readonly #planner: Planner
  readonly #copies
  readonly #timeLimitMs: number
  #sources = new Map<string, PreparedSource>()
  #originals: Map<string, string> | null = null

  constructor(editSession: EditSession, planner: Planner, baseline: CheckResult) {
    this.#planner = planner
    this.lanes = laneCount(editSession)
    this.#editSession = editSession
    this.#timeLimitMs =
      baseline.outcome === 'timed_out' ? HUNG_SUITE_LIMIT_MS : 5000 + 4 * baseline.durationMs
    this.#copies = perLane(async (): Promise<Copy> => ({
      workspace: await editSession.fork(),
      written: new Map(this.#originals),
      last: null,
    }))
  }

  use(sources: readonly PreparedSource[]): void {
    this.#sources = new Map(sources.map((source) => [source.path, source]))
    this.#originals ??= new Map(sources.map(({ path, text }) => [path, text]))
  }

  async #run(
    copy: Copy,
    textOf: (source: PreparedSource) => string,
    options: Partial<CheckOptions>,
  ): Promise<CheckResult> {
    for (const source of this.#sources.values()) {
      const text = textOf(source)
      if (copy.written.get(source.path) !== text) await copy.workspace.write(source.path, bytesOf(text))
      copy.written.set(source.path, text)
    }
    const { signal, checks } = this.#editSession
    const result = await checks.run('test', copy.workspace, {
      signal,
      timeLimitMs: this.#timeLimitMs,
      ...options,
    })
    signal.throwIfAborted()
    return result
  }

  async observe(lane: number, changed?: ProbedSource): Promise<ObservedTest[] | null> {
    const folder = await mkdtemp(join(tmpdir(), 'countersign-sightings-'))
    try {
      const env = {
        COUNTERSIGN_SIGHTINGS: folder,
        NODE_OPTIONS: `--require ${JSON.stringify(appFile('resources/repair/recorder.cjs'))}`,
      }
      const probed = ({ path, probed: text }: PreparedSource) =>
        unchecked(path, path === changed?.path ? changed.probed : text)
      const result = await this.#run(await this.#copies.get(lane), probed, { env, writable: [folder] })
      return couldNotRun(result)
        ? null
        : await this.#planner.call('withSightings', asObserved(result).map(withTrueLines), folder)
    } finally {
      await rm(folder, { recursive: true, force: true })
    }
  }

  async passes(lane: number, edit: Edit, tests: readonly ObservedTest[]): Promise<boolean> {
    if (tests.length === 0) return true
    const copy = await this.#copies.get(lane)
    const files = [...new Set(tests.map((test) => test.file))]
    let { last } = copy
    if (last?.edit !== edit || !files.every((file) => last?.files?.includes(file) ?? true)) {
      const only = files.every((file) => file !== null)
        ? { only: { testFiles: files, changedFiles: [] } }
        : {}
      const result = await this.#run(
        copy,
        ({ path, text }) => (path === edit.path ? edited(text, edit) : text),
        only,
      )
      if (couldNotRun(result) || result.outcome === 'timed_out') return false
      last = copy.last = { edit, tests: asObserved(result), files: result.partial ? files : null }
    }
    const passed = new Map(last.tests.map((test) => [test.id, test.passed]))
    // What failed as a whole has no result once it is mended.
    return tests.every((test) => passed.get(test.id) ?? test.crashed)
  }

  async close(): Promise<void> {}
}
