import { auditUseCases } from '../audit/index.ts'
import { Refusal } from '../core/refusal.ts'
import { gateUseCases } from '../gate/index.ts'
import type { AnyUseCase, InputOf, OutputOf } from '../use-case/use-case.ts'
import type { WorkstationContext } from '../workstation/context.ts'
import { waitingUseCases, workstationUseCases } from '../workstation/index.ts'

/** What a team shares. With a team server, these run there. */
export const sharedUseCases = { ...gateUseCases, ...auditUseCases, ...waitingUseCases }

/** Everything that any door can do. */
export const useCases = { ...sharedUseCases, ...workstationUseCases }

export type UseCaseName = keyof typeof useCases
export type Input<Name extends UseCaseName> = InputOf<typeof useCases, Name>
export type Output<Name extends UseCaseName> = OutputOf<typeof useCases, Name>

/** Calls use cases as one caller. */
export type Call = <Name extends UseCaseName>(name: Name, input: Input<Name>) => Promise<Output<Name>>

/** The use cases that the window's page may not call. */
export type Withheld = {
  [Name in UseCaseName]: true extends (typeof useCases)[Name]['withheld'] ? Name : never
}[UseCaseName]

export function useCaseNamed(name: UseCaseName): AnyUseCase<WorkstationContext> {
  if (!Object.hasOwn(useCases, name)) throw new Refusal('not_found', `There is no use case "${name}".`)
  return useCases[name] as AnyUseCase<WorkstationContext>
}
