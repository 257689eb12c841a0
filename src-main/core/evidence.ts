import type { z } from 'zod'
import type { behaviourSchema, comparedSchema, differenceSchema } from './behaviour-schema.ts'
import type * as schemas from './evidence-schema.ts'

export const proofs = ['failing', 'untested', 'proven', 'passing'] as const
export type Proof = (typeof proofs)[number]

/** What the checks say about some edits, against the same checks without them. Tests are named by id. */
export type Verdict = z.infer<typeof schemas.verdictSchema>
export type Fault = z.infer<typeof schemas.faultSchema>
export type TestRewrite = z.infer<typeof schemas.rewriteSchema>
export type SetAside = z.infer<typeof schemas.setAsideSchema>
export type LineRange = z.infer<typeof schemas.lineRangeSchema>
export type Coverage = z.infer<typeof schemas.coverageSchema>
export type Mutants = z.infer<typeof schemas.mutantsSchema>
export type Survivor = z.infer<typeof schemas.mutantSchema>
export type Behaviour = z.infer<typeof behaviourSchema>
export type Difference = z.infer<typeof differenceSchema>
export type Compared = z.infer<typeof comparedSchema>
export type NotCompared = Behaviour['notCompared'][number]
export type Shortcut = z.infer<typeof schemas.shortcutSchema>
export type Culprit = z.infer<typeof schemas.culpritSchema>
export type Evidence = z.infer<typeof schemas.evidenceSchema>
export type EvidenceSummary = z.infer<typeof schemas.evidenceSummarySchema>
export type CheckSummary = EvidenceSummary['checks'][number]

export const setAsideName = ({ test, file }: SetAside): string => test ?? file ?? 'the test command'

/** The vanished tests that count against a change: those whose code is still there. */
export const lostTests = ({ vanished, retired }: Pick<Verdict, 'vanished' | 'retired'>): string[] => [
  ...new Set(vanished).difference(new Set(retired)),
]
