import type { Verdict } from '../../core/evidence.ts'
import {
  coverageSentence,
  culpritSentence,
  mutantsSentence,
  spotText,
  strengthLines,
  type WeakSpotKind,
} from '../../core/strength.ts'
import { behaviourRows } from './behaviour-text.ts'
import { firstOf, type Row } from './case-text.ts'
import { plain, type Style } from './terminal.ts'

const styles: Record<WeakSpotKind, Style> = {
  shortcut: 'red',
  culprit: 'red',
  'not-run': 'yellow',
  unnoticed: 'yellow',
  unmeasured: 'yellow',
}

const said = (sentence: string | null) => (sentence ? [sentence] : [])

function spotRows(verdict: Verdict, shown: number, kinds: WeakSpotKind[]): Row[] {
  return strengthLines(verdict)
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ kind, label, spots }) => [
      label,
      styles[kind],
      firstOf(spots, shown, (spot) => plain(spotText(spot))),
    ])
}

/** What is known as soon as the checks have run. */
const coverageRows = (verdict: Verdict, shown: number): Row[] => [
  ...spotRows(verdict, shown, ['shortcut']),
  ['Coverage', 'reset', said(coverageSentence(verdict))],
  ...spotRows(verdict, shown, ['not-run', 'unmeasured']),
]

/** What follows the verdict: the mutants and its behaviour, or the hunks that make it fail. */
export const followUpRows = (verdict: Verdict, shown: number): Row[] => [
  ['Hunks', 'reset', said(culpritSentence(verdict))],
  ['Mutants', 'reset', said(mutantsSentence(verdict))],
  ...spotRows(verdict, shown, ['culprit', 'unnoticed']),
  ...behaviourRows(verdict, shown),
]

export const strengthRows = (verdict: Verdict, shown: number): Row[] => [
  ...coverageRows(verdict, shown),
  ...followUpRows(verdict, shown),
]
