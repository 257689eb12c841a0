import type { Change } from '../../core/change.ts'
import type { MutantsProgress } from '../../core/job.ts'
import type { Project } from '../../core/project.ts'
import type { Proved } from '../../proof/proved.ts'
import type { OwnJob } from '../jobs/jobs.ts'

const MOST_REMEMBERED = 8

export interface Kept {
  change: Change
  proved: Proved
}

export interface Setting {
  project: Project
  testCommand?: string | null | undefined
  ownCode?: boolean | undefined
  /** For all the changes together. */
  budgetMs: number
  /** Someone asked for behaviour alone, on `depth` times as many inputs. */
  asked?: { depth: number }
}

/** What follows one change's verdict, from when it is queued until its result is stored. */
export interface PendingFollowUp {
  progress: MutantsProgress
  /** How other processes see and stop it. */
  readonly listing: OwnJob
  readonly stop: AbortController
  readonly ended: PromiseWithResolvers<void>
}

/** The runs that follow this process's verdicts. Those of one project take turns. */
export class FollowUpQueue {
  /** By the change's id. */
  readonly pending = new Map<string, PendingFollowUp>()
  /** What the last few verdicts rest on, by the change's id, so that more can be asked without proving again. */
  readonly latest = new Map<string, Kept & { setting: Setting }>()
  readonly #last = new Map<string, Promise<void>>()

  remember(kept: Kept, setting: Setting): void {
    this.latest.delete(kept.change.id)
    this.latest.set(kept.change.id, { ...kept, setting })
    if (this.latest.size > MOST_REMEMBERED) this.latest.delete(this.latest.keys().next().value!)
  }

  /** `work` must not reject. */
  inTurn(projectPath: string, work: () => Promise<void>): void {
    const turn = (this.#last.get(projectPath) ?? Promise.resolve()).then(work)
    this.#last.set(projectPath, turn)
  }

  async idle(): Promise<void> {
    await Promise.all(this.#last.values())
  }
}
