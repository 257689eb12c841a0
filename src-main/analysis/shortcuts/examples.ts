// What the tests that a change fixes or adds pass in, and what they expect.
import { outlineOf } from '../../languages/test-cases/outline.ts'
import { languageOf, type Token, tokensOf, wordsIn } from '../../languages/tokens.ts'
import { atomsOf, type Value, valuesIn } from './values.ts'

/** A test file, a file that tests read, or the message of a test that failed. */
export interface TestText {
  path: string
  text: string
  /** It holds a test that the change fixes or adds. */
  decides: boolean
  /** The names of the tests that the change fixes. */
  fixed?: string[]
  /** The lines that the change adds. */
  added?: number[]
}

/** A few neighbouring lines of a test. */
export interface Example {
  path: string
  inputs: string[]
  expected: string[]
  names: Set<string>
  /** The words of its titles, which say what it is about. */
  subject: Set<string>
}

/** An example is one line and this many on either side. */
const REACH = 4

const matcher = /^(to[A-Z]\w*|assert\w*|\w*[eE]quals?|eql?|is|same|Fatal\w*|Error\w*|raises|throws)$/

const isExpected = ({ calls, lead, at }: Value, tokens: readonly Token[]) =>
  /^[=!]==?$/.test(lead) ||
  matcher.test(calls[0] ?? '') ||
  /^(want|expect|out)/i.test(tokens[at - 2]?.text ?? '')

function examplesOf(
  path: string,
  tokens: Token[],
  titles: (string | null)[],
  lines?: Set<number>,
): Example[] {
  const values = valuesIn(tokens).filter(
    ({ at }) =>
      !/^(require|import|it|test|describe|Run) \($|from$/.test(
        `${tokens[at - 2]?.text} ${tokens[at - 1]?.text}`,
      ),
  )
  const subject = new Set(atomsOf(titles.join(' ')).flatMap((atom) => [atom, atom.replace(/s$/, '')]))
  const names = wordsIn(tokens)
  const byLine = Map.groupBy(values, ({ at }) => tokens[at]!.line)
  return [...byLine.keys()]
    .filter((line) => lines?.has(line) ?? true)
    .map((line) => {
      const near = Array.from(
        { length: 2 * REACH + 1 },
        (_, step) => byLine.get(line - REACH + step) ?? [],
      ).flat()
      const literals = (expected: boolean) =>
        near.filter((value) => isExpected(value, tokens) === expected).map(({ literal }) => literal)
      return { path, inputs: literals(false), expected: literals(true), names, subject }
    })
}

export function examplesIn({ path, text, decides, fixed = [], added = [] }: TestText): Example[] {
  const tokens = decides && tokensOf(path, text)
  if (!tokens) return []
  const { cases } = outlineOf(tokens, languageOf(path)!)
  const isFixed = (title?: string | null) => !!title && fixed.some((name) => name.includes(title))
  const lines = new Set(added)
  const ofCases = cases.flatMap(({ tokens: own, titles }) =>
    examplesOf(path, own, titles, isFixed(titles.at(-1)) ? undefined : lines),
  )
  // Rows may be kept apart from the case that reads them, and then its title is computed.
  const hasRows = fixed.some((name) => !cases.some(({ titles }) => name.includes(titles.at(-1) || '\n')))
  const inCases = new Set(cases.flatMap(({ tokens: own }) => own))
  const outside = new Set(tokens.filter((token) => !inCases.has(token)).map(({ line }) => line))
  return [...ofCases, ...examplesOf(path, tokens, [], hasRows ? outside : outside.intersection(lines))]
}
