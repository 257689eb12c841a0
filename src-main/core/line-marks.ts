import type { Verdict } from './evidence.ts'
import { describeSurvivor } from './strength.ts'
import { firstFew } from './words.ts'

export const markNames = {
  checked: 'Checked',
  unchecked: 'Run but unchecked',
  'not-run': 'Not run',
} as const

/** What the tests made of one changed line. */
export interface LineMark {
  line: number
  state: keyof typeof markNames
  notes: string[]
}

const linesOf = ({ from, to }: { from: number; to: number }) =>
  Array.from({ length: to - from + 1 }, (_, offset) => from + offset)

/** A line is checked once a mutant of it was caught, and none survived. `lineCount` bounds what evidence may claim. */
export function lineMarks({ coverage, mutants }: Verdict, path: string, lineCount: number): LineMark[] {
  const inFile = <Entry extends { path: string }>(entries: Entry[] = []) =>
    entries.filter((entry) => entry.path === path)
  const within = (range: { from: number; to: number }) =>
    linesOf({ ...range, to: Math.min(range.to, lineCount) })
  const notRun = inFile(coverage?.notRun).flatMap(within)
  const runBy = new Map(
    inFile(coverage?.runBy).flatMap((range) => within(range).map((line) => [line, range.tests] as const)),
  )
  const survived = Map.groupBy(inFile(mutants?.survived), ({ line }) => line)
  const caught = Map.groupBy(inFile(mutants?.caughtBy), ({ line }) => line)

  function markOf(line: number): LineMark {
    const tests = runBy.get(line) ?? []
    const ran = tests.length > 0 ? [`Run by ${firstFew(tests)}.`] : []
    const survivors = survived.get(line)?.map((mutant) => `${describeSurvivor(mutant)}.`)
    if (survivors) return { line, state: 'unchecked', notes: [...survivors, ...ran] }
    const catchers = caught.get(line)?.map(({ test }) => test ?? 'the tests')
    if (!catchers) return { line, state: 'unchecked', notes: [...ran, 'No mutant of this line was tried.'] }
    return {
      line,
      state: 'checked',
      notes: [`A mutant of it was caught by ${firstFew([...new Set(catchers)])}.`, ...ran],
    }
  }

  const run = new Set([...runBy.keys(), ...survived.keys(), ...caught.keys()]).difference(new Set(notRun))
  return [
    ...notRun.map((line): LineMark => ({
      line,
      state: 'not-run',
      notes: ['No passing test runs this line.'],
    })),
    ...run.values().map(markOf),
  ].sort((a, b) => a.line - b.line)
}
