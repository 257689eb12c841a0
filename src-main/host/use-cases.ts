import { auditUseCases } from '../audit/index.ts'
import { Refusal } from '../core/refusal.ts'
import { gateUseCases } from '../gate/index.ts'
import type { AnyUseCase, InputOf, Loaded, OutputOf } from '../use-case/use-case.ts'
import type { WorkstationContext } from '../workstation/context.ts'
import { waitingUseCases, workstationUseCases } from '../workstation/index.ts'

/** What a team shares. With a team server, these run there. */
export const sharedUseCases = { ...gateUseCases, ...auditUseCases, ...waitingUseCases }

/** Everything that any door can do. Each entry loads its use case, so a command pays only for those that it calls. */
const loaders = { ...sharedUseCases, ...workstationUseCases }

export type UseCases = Loaded<typeof loaders>
export type UseCaseName = keyof UseCases
export type Input<Name extends UseCaseName> = InputOf<UseCases, Name>
export type Output<Name extends UseCaseName> = OutputOf<UseCases, Name>

/** Calls use cases as one caller. */
export type Call = <Name extends UseCaseName>(name: Name, input: Input<Name>) => Promise<Output<Name>>

/** The use cases that the window's page may not call. */
export type Withheld = {
  [Name in UseCaseName]: true extends UseCases[Name]['withheld'] ? Name : never
}[UseCaseName]

export const useCaseNames = Object.keys(loaders) as UseCaseName[]

export const isUseCase = (name: string): name is UseCaseName => Object.hasOwn(loaders, name)

/** Even a module that is loaded takes a while to import, and each call asks several times. */
const loaded: Partial<Record<UseCaseName, unknown>> = {}

export async function useCaseNamed(name: UseCaseName): Promise<AnyUseCase<WorkstationContext>> {
  if (!isUseCase(name)) throw new Refusal('not_found', `There is no use case "${String(name)}".`)
  return (loaded[name] ??= await loaders[name]()) as AnyUseCase<WorkstationContext>
}
