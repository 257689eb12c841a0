import { parseJavaScript } from '../javascript/parse.ts'
import { lineIndex } from '../line-index.ts'
import { languageOf, tokensOf } from '../tokens.ts'
import { tokenFaults } from './by-tokens.ts'
import { javaScriptFaults } from './javascript.ts'
import { type Fault, type Mutant, withFault } from './mutant.ts'
import { takeBacks, type Versions } from './take-back.ts'
import { TokenSource } from './token-source.ts'

export { blocksIn } from '../javascript/fuel-points.ts'

function faultsIn(path: string, text: string, lines: ReadonlySet<number>): Fault[] {
  const language = languageOf(path)
  if (language === 'javascript') {
    const tree = parseJavaScript(path, text, { preserveParens: true })
    return tree.error === null ? javaScriptFaults(tree) : []
  }
  const tokens = tokensOf(path, text)
  return language && tokens ? tokenFaults(new TokenSource(language, text, tokens), lines) : []
}

/** The faults that can be put into these lines, in the order of the file. */
export function mutantsOf(path: string, text: string, lines: ReadonlySet<number>): Mutant[] {
  if (/\.(d\.[cm]?ts|pyi|min\.js)$/.test(path)) return []
  const placeOf = lineIndex(text)
  const mutants = faultsIn(path, text, lines)
    .map((fault) => ({ ...fault, line: placeOf(fault.start).line }))
    .filter(({ line, start, end, replacement }) => lines.has(line) && text.slice(start, end) !== replacement)
  return mutants.sort((a, b) => a.start - b.start)
}

const range = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index)

const parses = (path: string, text: string) =>
  languageOf(path) === 'javascript'
    ? parseJavaScript(path, text).error === null
    : tokensOf(path, text) !== null

/** The faults in the lines that the hunks add, and each hunk that is worth taking back. */
export function mutantsOfChange(versions: Versions, isFix: boolean): Mutant[] {
  const { path, before, after, hunks } = versions
  const mutants = {
    before: mutantsOf(path, before, new Set(hunks.flatMap((hunk) => range(hunk.oldStart, hunk.oldLines)))),
    after: mutantsOf(path, after, new Set(hunks.flatMap((hunk) => range(hunk.newStart, hunk.newLines)))),
  }
  const wholeHunks = takeBacks(versions, isFix, (side, line) =>
    mutants[side].some((each) => each.line === line),
  )
  const all = [...mutants.after, ...wholeHunks.filter((hunk) => parses(path, withFault(after, hunk)))]
  // A hunk that swapped one operator is that operator's fault over again.
  const isRepeat = (hunk: Mutant) =>
    hunk.kind === 'hunk' &&
    mutants.after.some(
      (other) => other.line === hunk.line && withFault(after, other) === withFault(after, hunk),
    )
  return all.filter((mutant) => !isRepeat(mutant))
}
