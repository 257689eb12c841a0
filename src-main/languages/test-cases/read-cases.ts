import { annotationsLength, outermost } from '../statements.ts'
import { type Language, languageOf, normalised, type Token, tokensOf, wordsIn } from '../tokens.ts'
import { doctestsIn } from './embedded.ts'
import { type Expectations, expectationsOf } from './expectations.ts'
import { type OutlinedCase, outlineOf } from './outline.ts'

/** A test as it is written. It may stand for many results, one for each of its rows. */
export interface SourceCase {
  path: string
  titles: (string | null)[]
  isDoctest: boolean
  firstLine: number
  lastLine: number
  text: string
  /** Its tokens without its title, as under any formatter. */
  body: string[]
  /** Those of the groups around it, and of the helpers and constants that it uses from its file. */
  surroundings: string[]
  /** The names that it uses and does not declare. */
  uses: Set<string>
  expectations: Expectations
}

interface SharedCode {
  text: string
  /** Loading it changes nothing for the tests that do not use it. */
  inert: boolean
  /** What must stay for the tests that use it to check as much. */
  expectations: string[]
}

export interface TestSource {
  cases: SourceCase[]
  shared: SharedCode[]
}

interface Declaration {
  tokens: Token[]
  name: string | null
  kind: 'import' | 'function' | 'value' | 'other'
}

const modifiers = /^(export|default|async|pub|public|private|protected|static|final|declare|abstract)$/
const runsUnasked =
  /^(init|TestMain|autouse|pytest(_\w+|mark)|collect_ignore\w*|(set_?up|tear_?down)_?(module|class|function|method)?|(Before|After)(Each|All|Class)?|(Class)?Rule)$/i

function declarationOf(tokens: Token[], language: Language): Declaration {
  const head = outermost(tokens.slice(annotationsLength(tokens)))
    .map(([token]) => token)
    .filter(({ text }) => !modifiers.test(text))
  const first = head[0]?.text ?? ''
  const words = head.filter(({ kind }) => kind === 'word').map(({ text }) => text)
  const requires = tokens.some(({ text }, at) => text === 'require' && tokens[at + 1]?.text === '(')
  if (
    /^(import|from|use|package|extern)$/.test(first) ||
    (requires && /^(const|let|var)$/.test(first)) ||
    head[0]?.kind === 'string'
  )
    return { tokens, name: null, kind: 'import' }
  if (/^(function|def|func|fn|fun|class|type|interface|struct|enum|impl|trait|macro_rules)$/.test(first))
    return { tokens, name: words[1] ?? null, kind: 'function' }
  const isFunction = head.some(({ text }) => text === '=>' || text === 'function')
  if (/^(const|let|var|val)$/.test(first))
    return { tokens, name: words[1] ?? null, kind: isFunction ? 'function' : 'value' }
  const opening = head.findIndex(({ text }) => text === '=' || text === '(' || text === ':')
  const name = head[opening - 1]?.text ?? null
  if (language === 'jvm' && opening > 1)
    return { tokens, name, kind: head[opening]?.text === '(' ? 'function' : 'value' }
  const assigns = language === 'python' && opening === 1 && head[1]?.text !== '('
  return assigns ? { tokens, name, kind: 'value' } : { tokens, name: null, kind: 'other' }
}

/** A helper's literals are mostly set-up, while a constant's may be what is expected. */
function sharedExpectations({ tokens, kind }: Declaration, language: Language): Expectations {
  const found = expectationsOf(kind === 'import' ? [] : tokens, language)
  return { ...found, values: kind === 'value' ? found.values : [] }
}

function declarationsUsedBy(tokens: Token[], byName: Map<string | null, Declaration[]>): Declaration[] {
  const names = wordsIn(tokens)
  for (const name of names)
    for (const declaration of byName.get(name) ?? [])
      wordsIn(declaration.tokens).forEach((word) => names.add(word))
  return [...names].sort().flatMap((name) => byName.get(name) ?? [])
}

function localNames(tokens: Token[]): Set<string> {
  const declares = (token: Token, at: number) =>
    /^(const|let|var|val|for|as)$/.test(tokens[at - 1]?.text ?? '') ||
    (token.indent !== null &&
      /^:?=$/.test(tokens[at + 1]?.text ?? '') &&
      !/^[(,]$/.test(tokens[at - 1]?.text ?? ''))
  return wordsIn(tokens.filter(declares))
}

function wholeLines(text: string, tokens: Token[]): string {
  return text.slice(text.lastIndexOf('\n', tokens[0]!.start) + 1, tokens.at(-1)!.end)
}

export function doctestCases(path: string, text: string): SourceCase[] {
  return doctestsIn(path, text).map(({ item, line, lines }) => ({
    path,
    titles: [item],
    isDoctest: true,
    firstLine: line,
    lastLine: line,
    text: lines.join('\n'),
    body: lines,
    surroundings: [],
    uses: new Set([...(item ? [item] : []), ...(lines.join(' ').match(/\w+/g) ?? [])]),
    expectations: { assertions: lines, values: [], escapes: [] },
  }))
}

/** null for a file that is data, or in a language that is not known. */
export function readTestSource(path: string, text: string): TestSource | null {
  const [language, tokens] = [languageOf(path), tokensOf(path, text)]
  if (!language || !tokens) return null
  const outline = outlineOf(tokens, language)
  const declarations = outline.shared.map((statement) => declarationOf(statement, language))
  const byName = Map.groupBy(declarations, ({ name }) => name)
  const expected = new Map(declarations.map((each) => [each, sharedExpectations(each, language)]))

  const sourceCase = ({ titles, tokens: whole, body, context }: OutlinedCase): SourceCase => {
    const used = declarationsUsedBy([...context, ...body], byName)
    // Brackets are measured in tokens, so the whole is read and its title's value is taken out afterwards.
    const own = expectationsOf(whole, language)
    const title = own.values.indexOf(`"${titles.at(-1)}"`)
    const rows = context.filter(({ kind }) => kind === 'string' || kind === 'number')
    const parts = [
      { ...own, values: own.values.filter((_, at) => at !== title) },
      ...used.map((each) => expected.get(each)!),
    ]
    return {
      path,
      titles,
      isDoctest: false,
      firstLine: whole[0]!.line,
      lastLine: whole.at(-1)!.line,
      text: wholeLines(text, whole),
      body: normalised(body),
      surroundings: [rows, ...used.map((each) => each.tokens)].flatMap(normalised),
      uses: wordsIn([...body, ...used.flatMap((each) => each.tokens)]).difference(localNames(body)),
      expectations: {
        assertions: parts.flatMap(({ assertions }) => assertions),
        values: [...parts.flatMap(({ values }) => values), ...normalised(rows)],
        escapes: parts.flatMap(({ escapes }) => escapes),
      },
    }
  }

  const sharedCode = (declaration: Declaration): SharedCode => {
    const { tokens: own, kind, name } = declaration
    const { assertions, values, escapes } = expected.get(declaration)!
    const marks = [name ?? '', ...wordsIn(own.slice(0, annotationsLength(own)))]
    const forEffect =
      kind === 'import' && own[0]?.text === 'import' && own[1]?.kind === 'string' && language === 'javascript'
    return {
      text: normalised(own).join(' '),
      inert: kind !== 'other' && !forEffect && !marks.some((word) => runsUnasked.test(word)),
      expectations: [...assertions.map((assertion, at) => `${escapes[at]} ${assertion}`), ...values],
    }
  }
  return { cases: outline.cases.map(sourceCase), shared: declarations.map(sharedCode) }
}
