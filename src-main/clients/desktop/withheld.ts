import type { UseCaseName } from '../../host/use-cases.ts'

const withheld = [
  // They take the caller's word for what was measured or done, so only the service itself calls them.
  'gate.submit',
  'gate.attachEvidence',
  'gate.markStale',
  'gate.lease',
  'gate.settle',
  'audit.record',
  'patch.submit',
  // They name a file. The page reaches them through a dialog, where the user does the naming.
  'audit.export',
  'audit.verifyFile',
  // Its answer is a stream.
  'audit.download',
] as const satisfies UseCaseName[]

export type Withheld = (typeof withheld)[number]

export const isWithheld = (name: string): boolean => (withheld as readonly string[]).includes(name)
