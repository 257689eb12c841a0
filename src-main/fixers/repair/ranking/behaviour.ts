import type { ProgramFile } from '../code/program.ts'
// An edit that only fits the tests usually gets there by switching something off. This looks for that.
import type { ValueKind } from '../code/sighting.ts'
import { isCondition } from '../code/syntax.ts'
import { type Edit, narrowed, offsetAfter } from '../edit.ts'
import type { ObservedTest } from '../testers/tester.ts'
import { kindsByProbe } from './spectrum.ts'

export interface Behaviour {
  /** Statements and branches that passing tests ran, and that no test runs any more. */
  switchedOff: number
  /** Code that never runs, conditions that never vary, and reads that never find anything. */
  idleness: number
  /** The share of the passing tests that now take another path through the edited file. */
  drift: number
}

interface Version {
  file: ProgramFile
  tests: readonly ObservedTest[]
}

const falsy: ValueKind[] = ['undefined', 'null', 'false', 'zero', 'empty', 'NaN']

function idlenessOf({ file, tests }: Version): number {
  const kinds = kindsByProbe(tests)
  const idle = file.probes.filter(({ role, node }, index) => {
    const seen = [...(kinds.get(file.firstId + index) ?? [])]
    if (role !== 'value') return seen.length === 0
    if (isCondition(node)) return new Set(seen.map((kind) => falsy.includes(kind))).size < 2
    return (
      node.type !== 'CallExpression' &&
      seen.length > 0 &&
      seen.every((kind) => kind === 'undefined' || kind === 'NaN')
    )
  })
  return idle.length
}

/** Pairs the numbers that each statement and branch has before and after the edit. */
function matchProbes(before: ProgramFile, after: ProgramFile, wholeEdit: Edit): [number, number][] {
  const edit = narrowed(before.syntax.text, wholeEdit)
  const later = new Map(
    after.probes.map(({ role, node }, index) => [`${role} ${node.start}`, after.firstId + index]),
  )
  return before.probes.flatMap(({ role, node }, index) => {
    const match = later.get(`${role} ${offsetAfter(edit, node.start)}`)
    return role === 'value' || match === undefined
      ? []
      : [[before.firstId + index, match] as [number, number]]
  })
}

export function compareBehaviour(before: Version, after: Version, edit: Edit): Behaviour {
  const pairs = matchProbes(before.file, after.file, edit)
  const passing = before.tests.filter((test) => test.passed)
  const [wasRun, isRun] = [kindsByProbe(passing), kindsByProbe(after.tests)]
  const afterById = new Map(after.tests.map((test) => [test.id, test]))
  const drifted = passing.filter((test) => {
    const [was, is] = [kindsByProbe([test]), kindsByProbe([afterById.get(test.id) ?? test])]
    return pairs.some(([old, now]) => was.has(old) !== is.has(now))
  })
  return {
    switchedOff: pairs.filter(([old, now]) => wasRun.has(old) && !isRun.has(now)).length,
    idleness: idlenessOf(after) - idlenessOf(before),
    drift: drifted.length / Math.max(1, passing.length),
  }
}
