import {
  behaviourSentence,
  callText,
  changeText,
  describeNotCompared,
  testedText,
} from '../../../core/behaviour.ts'
import type { Verdict } from '../../../core/evidence.ts'
import type { FileMarks, Row } from '../contract.ts'

/** Each difference leads to its function. */
export function behaviourRows(verdict: Verdict): Row[] {
  const text = behaviourSentence(verdict)
  if (!text || !verdict.behaviour) return []
  const { differences, notCompared } = verdict.behaviour
  const children = [
    ...differences.map((difference): Row => ({
      label: callText(difference),
      text: `${changeText(difference)} (${testedText(difference)})`,
      tone: difference.tested ? 'neutral' : 'warning',
      path: difference.path,
      line: difference.line,
    })),
    ...notCompared.map((each): Row => ({
      label: 'Not compared',
      text: describeNotCompared(each),
      tone: 'neutral',
    })),
  ]
  const tone = differences.some(({ tested }) => !tested) ? 'warning' : 'neutral'
  return [{ label: 'Behaviour', text, tone, ...(children.length > 0 && { children }) }]
}

/** Beside the changed code, which is not always the function that was called. */
export const behaviourMarks = ({ behaviour }: Verdict, path: string): FileMarks['marks'] =>
  (behaviour?.differences ?? []).flatMap((difference) =>
    [difference, ...difference.standsFor]
      .filter((place) => place.path === path)
      .map(({ line }) => ({
        line,
        kind: 'differs' as const,
        text: `${callText(difference)} ${changeText(difference)} (${testedText(difference)})`,
      })),
  )
