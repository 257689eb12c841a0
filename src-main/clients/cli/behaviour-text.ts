import {
  behaviourSentence,
  callText,
  changeText,
  describeNotCompared,
  testedText,
} from '../../core/behaviour.ts'
import type { Difference, Verdict } from '../../core/evidence.ts'
import { firstOf, type Row } from './case-text.ts'
import { indent, paint, plain } from './terminal.ts'

const differenceText = (difference: Difference) =>
  [
    plain(callText(difference)) +
      paint('dim', plain(`  ${difference.path}:${difference.line}, ${testedText(difference)}`)),
    indent(plain(changeText(difference))),
  ].join('\n')

export function behaviourRows(verdict: Verdict, shown: number): Row[] {
  const { differences = [], notCompared = [] } = verdict.behaviour ?? {}
  return [
    ['Behaviour', 'reset', [behaviourSentence(verdict) ?? []].flat()],
    ['Differs', 'yellow', firstOf(differences, shown, differenceText)],
    ['Uncompared', 'dim', firstOf(notCompared, shown, (each) => plain(describeNotCompared(each)))],
  ]
}
