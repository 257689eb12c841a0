import { auditFileUseCases, auditUseCases } from '../audit/index.ts'
import { gateUseCases } from '../gate/index.ts'
import type { InputOf, OutputOf } from '../use-case/use-case.ts'
import { workstationUseCases } from '../workstation/index.ts'
import { outsideUseCases, waitingUseCases } from '../workstation/outside.ts'

/** What a team shares. With a team server, these run there. */
export const sharedUseCases = { ...gateUseCases, ...auditUseCases, ...waitingUseCases }

/** Everything that any door can do. */
export const useCases = {
  ...sharedUseCases,
  ...auditFileUseCases,
  ...workstationUseCases,
  ...outsideUseCases,
}

export type UseCaseName = keyof typeof useCases
export type Input<Name extends UseCaseName> = InputOf<typeof useCases, Name>
export type Output<Name extends UseCaseName> = OutputOf<typeof useCases, Name>
