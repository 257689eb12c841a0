import type { Suspect } from '../../core/ports.ts'
import { type Culprit, describeOrigin, describeUndoing } from '../../core/regression.ts'

const MOST_LINES_OF_A_HUNK = 3

const isOpen = ({ undoing }: Culprit) => undoing.kind !== 'proposed'

/** For a model: where the tests began to fail, those that still fail first. */
export const cluesFrom = (culprits: readonly Culprit[]): string[] => [
  ...culprits.filter(isOpen).map((culprit) => {
    const advice = ['not_asked', 'out_of_time'].includes(culprit.undoing.kind) ? '' : describeUndoing(culprit)
    const edit = culprit.diff && `Start from the edit that broke them:\n${culprit.diff}`
    return [describeOrigin(culprit), advice, edit].filter(Boolean).join(' ')
  }),
  ...culprits
    .filter((culprit) => !isOpen(culprit))
    .map((culprit) => `${describeOrigin(culprit)} That edit is taken back already.`),
]

export const suspectsFrom = (culprits: readonly Culprit[]): Suspect[] =>
  culprits
    .filter(isOpen)
    .flatMap(({ hunks }) => hunks)
    .flatMap(({ path, from, to }) =>
      Array.from({ length: Math.min(to - from + 1, MOST_LINES_OF_A_HUNK) }, (_, at) => ({
        path,
        line: from + at,
        score: 1,
      })),
    )
