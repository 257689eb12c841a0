// The project as it was, put together from the code of one version and the tests of another.
import { lstat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { bytesOf, textOf } from '../../core/bytes.ts'
import { holdsCredentials } from '../../core/credential-files.ts'
import type { Files, History, StoredFile } from '../../core/history.ts'
import type { EditSession, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import {
  changesSomething,
  EXECUTABLE_FILE,
  type FileEdit,
  isExecutable,
  REGULAR_FILE,
} from '../../core/revision.ts'
import { splitTests } from '../../languages/test-cases/embedded.ts'
import { isRunnerConfig, testFileClassifier } from '../../runners/test-files.ts'
import type { Failure } from './failures.ts'

const forReaders = /^(\.github\/|(docs?\/.*|[^/]*)\.(md|rst|adoc)$|(LICEN[CS]E|AUTHORS|NOTICE)(\.txt)?$)/i

/** The part of a test's name that its source spells out. */
const titleOf = (name: string) =>
  name
    .split(/ > |::/)
    .at(-1)!
    .replace(/(?<=^\w+)[[/(].*/s, '')

const gitMode = (mode: number) => (isExecutable(mode) ? EXECUTABLE_FILE : REGULAR_FILE)

export class Versions {
  readonly history: History
  /** Today's code: the folder, with the changes that this run has kept. */
  today: Files = new Map()
  readonly #workspace: Workspace
  readonly #isTest: (path: string) => boolean
  /** All that the failures say, in which a page that is run as a test would be named. */
  readonly #said: string
  readonly #folder = new Map<string, StoredFile | null>()
  readonly #past = new Map<string, Files | null>()
  readonly #holders = new Map<string, string[]>()

  constructor(history: History, editSession: EditSession, failures: readonly Failure[]) {
    const isTest = testFileClassifier([editSession.currentTests()!])
    // Where results name no files, a script that the command names is what holds the tests.
    const command = failures.some(({ file }) => file === null) ? (editSession.checks.test?.script ?? '') : ''
    const named = command.match(/[\w./-]+/g)?.map((word) => posix.normalize(word))
    const isTestScript = (path: string) => named?.includes(path) === true
    this.history = history
    this.#workspace = editSession.workspace
    this.#isTest = (path) => isTest(path) || isTestScript(path)
    this.#said = failures.map(({ name, message }) => `${name}\n${message}`).join('\n')
  }

  /** Takes the workspace's edits as part of today's code. */
  async refresh(): Promise<void> {
    const kept = await this.#workspace.edits()
    const fileOf = (bytes: Uint8Array | null, mode: number) => bytes && { bytes, mode: gitMode(mode) }
    for (const { path, base, baseMode } of kept) this.#folder.set(path, fileOf(base, baseMode))
    this.today = new Map(kept.map(({ path, next, mode }) => [path, fileOf(next, mode)]))
  }

  isTest = (path: string): boolean => this.#isTest(path) || isRunnerConfig(path)

  /** What may have broken a test, and so may be taken back. */
  isCode = (path: string): boolean =>
    !this.isTest(path) && !holdsCredentials(path) && (!forReaders.test(path) || this.#said.includes(path))

  /** null is the folder. Gives null for a commit that can't be read. */
  async at(commit: string | null): Promise<Files | null> {
    if (commit === null) return new Map()
    if (!this.#past.has(commit)) {
      const unreadable = (error: unknown) => (error instanceof Refusal ? null : Promise.reject(error))
      const read = (wanted: (path: string) => boolean) =>
        this.history.filesAt(commit, wanted).catch(unreadable)
      // Where its own tests are too many to read, today's stand in for them.
      const files =
        (await read((path) => this.isCode(path) || this.isTest(path))) ?? (await read(this.isCode))
      this.#past.set(commit, files)
    }
    return this.#past.get(commit)!
  }

  async read(files: Files, path: string): Promise<StoredFile | null> {
    if (files.has(path)) return files.get(path)!
    if (!this.#folder.has(path)) {
      const bytes = await this.#workspace.read(path).catch(() => null)
      const stats = bytes && (await lstat(join(this.#workspace.root, path)))
      this.#folder.set(path, bytes && stats && { bytes, mode: gitMode(stats.mode) })
    }
    return this.#folder.get(path)!
  }

  /** The edits to code that lead from one version to another. */
  async step(from: Files, to: Files): Promise<FileEdit[]> {
    const edits: FileEdit[] = []
    for (const path of [...new Set([...from.keys(), ...to.keys()])].filter(this.isCode).sort()) {
      const [before, after] = [await this.read(from, path), await this.read(to, path)]
      const [baseMode = REGULAR_FILE, mode = REGULAR_FILE] = [
        (before ?? after)?.mode,
        (after ?? before)?.mode,
      ]
      edits.push({ path, base: before?.bytes ?? null, next: after?.bytes ?? null, baseMode, mode })
    }
    return edits.filter(changesSomething)
  }

  /** The code of one version with the tests of another, also where one file holds both. */
  async combine(code: Files, tests: Files): Promise<Files> {
    const files = new Map([...tests].filter(([path]) => this.isTest(path)))
    for (const path of new Set([...code.keys(), ...tests.keys()])) {
      if (this.isTest(path)) continue
      const [own, other] = [await this.read(code, path), await this.read(tests, path)]
      const inOther = own && other ? splitTests(path, textOf(other.bytes)).tests : ''
      const inOwn = own && inOther ? splitTests(path, textOf(own.bytes)) : null
      if (own && inOwn && inOwn.tests !== inOther)
        files.set(path, { ...own, bytes: bytesOf(`${inOwn.code}\n${inOther}`) })
      else if (code.has(path)) files.set(path, own)
    }
    return files
  }

  async #spellsOut(files: Files, path: string, { test }: Failure): Promise<boolean> {
    const file = await this.read(files, path)
    return file !== null && test !== undefined && textOf(file.bytes).includes(titleOf(test.name))
  }

  /** The files that hold a failing test today. A runner may name only its package. */
  async holdersOf(failure: Failure): Promise<string[]> {
    const { name, file } = failure
    if (file === null) return []
    if (await this.read(this.today, file)) return [file]
    if (!this.#holders.has(name)) {
      const holders: string[] = []
      for (const path of await this.#workspace.list())
        if (
          posix.dirname(path) === file &&
          this.isTest(path) &&
          (await this.#spellsOut(this.today, path, failure))
        )
          holders.push(path)
      this.#holders.set(name, holders)
    }
    return this.#holders.get(name)!
  }

  /** False when the version plainly lacks the test, which spares a run. */
  async mayHold(files: Files, failure: Failure): Promise<boolean> {
    const holders = await this.holdersOf(failure)
    for (const path of holders) {
      if (!(await this.read(files, path))) continue
      if (!(await this.#spellsOut(this.today, path, failure))) return true
      if (await this.#spellsOut(files, path, failure)) return true
    }
    return holders.length === 0
  }
}
