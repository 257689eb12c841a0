import { describeDifference, describeCompared } from './behaviour.ts'
import type { Verdict } from './evidence.ts'

const DIFFERENCES_BESIDE = 3

/** What an editor shows beside one changed function. */
export interface BehaviourNote {
  line: number
  differs: boolean
  lines: string[]
}

/** A function that was called for other changed code is shown beside that code too. */
export function behaviourNotes({ behaviour }: Verdict, path: string): BehaviourNote[] {
  if (!behaviour) return []
  const compared = behaviour.compared.flatMap((each) => {
    const own = behaviour.differences.filter(
      (difference) => difference.path === each.path && difference.function === each.function,
    )
    const lines = [describeCompared(each), ...own.slice(0, DIFFERENCES_BESIDE).map(describeDifference)]
    const places = each.standsFor.length > 0 ? each.standsFor : [each]
    return places.map((place) => ({ path: place.path, line: place.line, differs: own.length > 0, lines }))
  })
  const left = behaviour.notCompared.map((each) => ({
    path: each.path,
    line: each.line,
    differs: false,
    lines: [`${each.function} was not compared: ${each.reason}`],
  }))
  return [...compared, ...left].flatMap(({ path: its, line, ...note }) =>
    its === path && line !== null ? { line, ...note } : [],
  )
}
