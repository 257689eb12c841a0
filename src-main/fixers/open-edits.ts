import type { CheckRunner, EditSession, Workspace } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { guardCaptured } from './edit-guards.ts'

/** Tells what an author wrote in its workspace, by whatever means, from what checks wrote there. */
export class OpenEdits {
  readonly #workspace: Workspace
  readonly #kept: () => readonly FileEdit[]
  readonly #openedTests: readonly string[]
  readonly #note: EditSession['note']
  #checksRunning = 0

  constructor(
    workspace: Workspace,
    terms: { kept: () => readonly FileEdit[]; openedTests: readonly string[]; note: EditSession['note'] },
  ) {
    this.#workspace = workspace
    this.#kept = terms.kept
    this.#openedTests = terms.openedTests
    this.#note = terms.note
  }

  /** The kept edits and the open ones together. */
  async top(): Promise<FileEdit[]> {
    if (this.#checksRunning === 0) await this.#capture()
    return this.#workspace.edits()
  }

  /** Whatever is written during `work` is a check's. The author's edits, or `after`, are then put back. */
  async checking<T>(work: (top: FileEdit[]) => Promise<T>, after?: () => readonly FileEdit[]): Promise<T> {
    const top = await this.top()
    this.#checksRunning++
    let result: T
    try {
      result = await work(top)
    } catch (error) {
      await this.#workspace.setEdits(top).finally(() => this.#checksRunning--)
      throw error
    }
    await this.#workspace.setEdits(after?.() ?? top).finally(() => this.#checksRunning--)
    return result
  }

  /** The runner, for an author that runs checks in this workspace by itself. */
  watch(runner: CheckRunner): CheckRunner {
    return {
      ...runner,
      run: (kind, workspace, options) => {
        const run = () => runner.run(kind, workspace, options)
        return workspace === this.#workspace ? this.checking(run) : run()
      },
      start: async (command, workspace, options) => {
        if (workspace !== this.#workspace) return runner.start(command, workspace, options)
        await this.top()
        const child = await runner.start(command, workspace, options)
        this.#checksRunning++
        const exited = child.exited.finally(async () => {
          if (this.#checksRunning === 1) await workspace.setEdits(await workspace.edits())
          this.#checksRunning--
        })
        return { ...child, exited }
      },
    }
  }

  async #capture(): Promise<void> {
    const workspace = this.#workspace
    const refused = await workspace.capture(async (edit) => {
      const opened = await Promise.all(this.#openedTests.map((path) => workspace.resolve(path)))
      const isFor = ({ path }: FileEdit) => path === edit.path
      const kept = this.#kept().find(isFor)
      const base = kept ? kept.next : ((await workspace.edits()).find(isFor) ?? edit).base
      await guardCaptured({ ...edit, base }, new Set(opened))
    })
    for (const { path, reason } of refused)
      this.#note({ kind: 'tool', outcome: 'refused', text: `The edit to ${path} was undone`, detail: reason })
  }
}
