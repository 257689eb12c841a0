import type { Suspect } from '../../../core/ports.ts'
import { isTestFile } from '../../../runners/test-files.ts'
import { leadsFromFailures } from '../review/leads.ts'
import type { ToolContext } from '../tool-context.ts'

/** One line of a file. */
export interface Place {
  path: string
  lines: string[]
  index: number
}

const MOST_PLACES = 16
const SHORT_FILE_LINES = 60

const holdsCode = (line = '') =>
  /\w/.test(line) && !/^\s*(\/\/|\/?\*|#|import\b|\}? ?else\W*$)/.test(line) && line.length < 200

/** The lines that the failing tests point at, likeliest first. Of a short file with no such line, any may be. */
export async function suspectPlaces(context: ToolContext, suspects: readonly Suspect[]): Promise<Place[]> {
  const places: Place[] = []
  for (const [path, numbers] of await leadsFromFailures(context, suspects)) {
    const lines = isTestFile(path) ? [] : ((await context.view.readIfPossible(path))?.text.split('\n') ?? [])
    const all = lines.length <= SHORT_FILE_LINES ? [...lines.keys()] : []
    const indexes = numbers.length > 0 ? numbers.map((line) => line - 1) : all
    places.push(
      ...indexes.filter((index) => holdsCode(lines[index])).map((index) => ({ path, lines, index })),
    )
  }
  return places.slice(0, MOST_PLACES)
}
