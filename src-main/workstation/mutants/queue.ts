import type { MutantsProgress } from '../../core/job.ts'
import type { OwnJob } from '../jobs/jobs.ts'

/** The mutants of one change, from when they are queued until their result is stored. */
export interface PendingMutants {
  progress: MutantsProgress
  /** How other processes see and stop them. */
  readonly listing: OwnJob
  readonly stop: AbortController
  readonly ended: PromiseWithResolvers<void>
}

/** The mutants that follow this process's verdicts. Those of one project take turns. */
export class MutantQueue {
  /** By the change's id. */
  readonly pending = new Map<string, PendingMutants>()
  readonly #last = new Map<string, Promise<void>>()

  /** `work` must not reject. */
  inTurn(projectPath: string, work: () => Promise<void>): void {
    const turn = (this.#last.get(projectPath) ?? Promise.resolve()).then(work)
    this.#last.set(projectPath, turn)
  }

  async idle(): Promise<void> {
    await Promise.all(this.#last.values())
  }
}
