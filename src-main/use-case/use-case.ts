import type { z } from 'zod'
import type { Actor, Door, Permission } from '../core/actor.ts'
import type { NewEvent } from '../core/audit/audit-event.ts'
import { Refusal } from '../core/refusal.ts'
import type { Store, Transaction } from '../store/store.ts'
import type { ServiceEvent } from './events.ts'
import { describeProblems, plainly } from './input-problems.ts'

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

/** What differs while this computer is connected to a team's server. */
interface WhenConnected<Input, Given> {
  /** The team's admins are not at this computer, so setting it up takes less. */
  needs?: Permission
  refusal?: string
  /** The server gets minutes to answer. A call that only `waits` also stops when its caller does. */
  pace?: 'slow' | 'waits'
  /** The input to send, with what only this computer can add to it. */
  prepare?: (
    input: Input,
    context: Given,
    server: { call<Output>(useCase: string, input: unknown): Promise<Output> },
  ) => Promise<unknown>
}

export interface UseCase<Schema extends z.ZodType, Output, Given extends Context, Withheld extends boolean> {
  /** One sentence, which the API's and the MCP tools' descriptions are made from. */
  summary: string
  /** Completes "Refused to …" in the audit log. */
  attempt: string
  needs: Permission
  /**
   * The window's page may not call it: it takes the caller's word for what was measured or done, names a file,
   * which the user does in a dialog, or answers with a stream.
   */
  withheld?: Withheld
  input: Schema
  /** Where a caller over HTTP must say more than `input` asks. */
  httpInput?: z.ZodType
  /** The largest HTTP body, where the usual limit is too low. */
  bodyBytes?: number
  connected?: WhenConnected<z.output<Schema>, Given>
  handler: (input: z.output<Schema>, context: Given) => Promise<Output>
}

export type AnyUseCase<Given extends Context> = UseCase<z.ZodType, unknown, Given, boolean>

/** A use case of the gate. With a team server it runs there, so its input and output are plain JSON. */
export const gateUseCase = <Schema extends z.ZodType, Output, Withheld extends boolean = false>(
  useCase: UseCase<Schema, Output, Context, Withheld>,
) => useCase

export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  door?: Door,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: plainly })
  if (parsed.success) return parsed.data
  throw new Refusal('invalid', describeProblems(parsed.error.issues, door === 'desktop'))
}

/** The use cases of a table whose entries load them. */
export type Loaded<Loaders extends Record<string, () => Promise<unknown>>> = {
  [Name in keyof Loaders]: Awaited<ReturnType<Loaders[Name]>>
}

type Table = Record<string, { input: z.ZodType; handler: (input: never, context: never) => Promise<unknown> }>

export type InputOf<T extends Table, Name extends keyof T> = z.input<T[Name]['input']>
export type OutputOf<T extends Table, Name extends keyof T> = Awaited<ReturnType<T[Name]['handler']>>
