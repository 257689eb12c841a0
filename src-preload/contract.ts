import type { desktopRequests } from '../src-main/clients/desktop/requests.ts'
import type { RefusalCode } from '../src-main/core/refusal.ts'
import type { UseCaseName, UseCases, Withheld } from '../src-main/host/use-cases.ts'
import type { ServiceEvent } from '../src-main/use-case/events.ts'
import type { InputOf, OutputOf } from '../src-main/use-case/use-case.ts'
import type { Command, CommandId } from './commands.ts'

export const channels = { call: 'call', drop: 'drop', events: 'events' } as const

type Requests = UseCases & typeof desktopRequests

export type RequestName = Exclude<UseCaseName, Withheld> | keyof typeof desktopRequests
export type RequestInput<Name extends RequestName> = InputOf<Requests, Name>
export type RequestOutput<Name extends RequestName> = OutputOf<Requests, Name>

export interface Problem {
  code: RefusalCode | 'unexpected'
  message: string
  line?: number | undefined
}

/** An error loses its fields on the way through IPC, so a refusal travels as a value. */
export type Answer<Value> = { value: Value } | { problem: Problem }

export type WindowEvent =
  | ServiceEvent
  | { type: 'command'; id: CommandId }
  /** The user pointed at a folder from outside the page: a drop, the dock or a second launch. */
  | { type: 'open'; path: string }
  | { type: 'showChange'; id: string }

/** All that the page can reach, as `window.countersign`. */
export interface Bridge {
  call<Name extends RequestName>(name: Name, input: RequestInput<Name>): Promise<Answer<RequestOutput<Name>>>
  /** Takes the `File` of a drop. A page can't make up one that has a path. */
  drop(file: File): void
  listen(listener: (event: WindowEvent) => void): void
  commands: Record<CommandId, Command>
  isMac: boolean
}
