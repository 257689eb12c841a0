import { z } from 'zod'
import type { Actor, Door, Permission } from '../core/actor.ts'
import type { NewEvent } from '../core/audit/audit-event.ts'
import { Refusal } from '../core/refusal.ts'
import type { Store, Transaction } from '../store/store.ts'
import type { ServiceEvent } from './events.ts'

export interface Caller {
  actor: Actor
  door: Door
  /** Aborted when the door no longer waits for the answer. */
  signal?: AbortSignal
}

/** What every handler gets. */
export interface Context extends Caller {
  /** `COUNTERSIGN_HOME`. */
  home: string
  store: Store
  /** This is a team's server: there is no demo identity, and by default a requester may not approve. */
  team: boolean
  /** One serialised transaction, whose audit events carry this caller. */
  write: <T>(work: (tx: Transaction) => Promise<T>) => Promise<T>
  /** A transaction that holds only this event. */
  record: (event: NewEvent) => Promise<void>
  emit: (event: ServiceEvent) => void
}

export interface UseCase<Schema extends z.ZodType, Output, Given extends Context = Context> {
  /** One sentence, which the API's and the MCP tools' descriptions are made from. */
  summary: string
  needs: Permission
  input: Schema
  handler: (input: z.output<Schema>, context: Given) => Promise<Output>
}

/** A use case of the gate. With a team server it runs there, so its input and output are plain JSON. */
export const gateUseCase = <Schema extends z.ZodType, Output>(useCase: UseCase<Schema, Output>) => useCase

const plainly: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'is missing'
  return issue.code === 'too_small' && issue.input === '' ? 'must not be empty' : undefined
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: plainly })
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${z.core.toDotPath(path) || 'The input'}: ${message}`,
  )
  throw new Refusal('invalid', problems.join('\n'))
}

type Table = Record<string, { input: z.ZodType; handler: (input: never, context: never) => Promise<unknown> }>

export type InputOf<T extends Table, Name extends keyof T> = z.input<T[Name]['input']>
export type OutputOf<T extends Table, Name extends keyof T> = Awaited<ReturnType<T[Name]['handler']>>
