import { z } from 'zod'
import type { NewEvent, reportedActions } from '../core/audit/audit-event.ts'
import type { Cache } from '../core/ports.ts'
import type { gateUseCases } from '../gate/index.ts'
import type { Keys } from '../secrets/keys.ts'
import type { Db } from '../store/store.ts'
import type { TeamLink } from '../team/link.ts'
import type { ServiceEvent } from '../use-case/events.ts'
import type { Context, InputOf, Loaded, OutputOf, UseCase } from '../use-case/use-case.ts'
import type { FollowUpQueue } from './follow-ups/queue.ts'
import type { Jobs, OwnJob } from './jobs/jobs.ts'
import type { PlanQueue } from './plans/queue.ts'
import type { ActiveRun } from './runs/active-run.ts'

type Gate = Loaded<typeof gateUseCases>

export type ReportedEvent = NewEvent & { action: (typeof reportedActions)[number] }

/** The command line's `--base-url` and `--model`, or an editor's choice. No use case can set them. */
export interface ModelOverride {
  baseUrl?: string | undefined
  model?: string | undefined
}

/** What the use cases that touch this computer's folders get. They reach changes only through `gate`. */
export interface WorkstationContext extends Context {
  /** Calls the gate as this caller, wherever it runs. */
  gate: <Name extends keyof Gate>(name: Name, input: InputOf<Gate, Name>) => Promise<OutputOf<Gate, Name>>
  /** Logs the event, on the team's server if it can, together with a write to this computer's tables. */
  report: (event: ReportedEvent, work?: (db: Db) => Promise<void>) => Promise<void>
  subscribe: (listener: (event: ServiceEvent) => void) => () => void
  /** The team's server, when this computer is connected to one. */
  link: TeamLink | null
  /** null where plans are made in this process. */
  plans: PlanQueue | null
  keys: Keys
  cache: Cache
  modelOverride: ModelOverride
  /** This process's own. Any other is in the store. */
  runs: Map<string, ActiveRun>
  jobs: Jobs
  /** The proof that this call is part of. */
  proof?: OwnJob
  followUps: FollowUpQueue
  /** Aborted when the door no longer waits for the answer, or the service closes. */
  signal: AbortSignal
  /** Aborted when the service closes. For work that outlives its call. */
  closing: AbortSignal
}

export const workstationUseCase = <Schema extends z.ZodType, Output, Withheld extends boolean = false>(
  useCase: UseCase<Schema, Output, WorkstationContext, Withheld>,
) => useCase

export const folderPath = z.string().min(1).describe('A project folder')
export const someId = z.string().min(1).max(200)
export const someText = z.string().trim().min(1).max(20_000)
