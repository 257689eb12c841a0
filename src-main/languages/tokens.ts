// A lexer for the languages whose tests are compared. It needs no grammar, so new syntax does not stop it.
import { posix } from 'node:path'

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'jvm'

export interface Token {
  kind: 'word' | 'number' | 'string' | 'mark'
  text: string
  start: number
  end: number
  line: number
  /** Its column when it is the first on its line, and otherwise null. */
  indent: number | null
  /** For an opening bracket, how many tokens further on it closes. */
  span: number
}

const LARGEST_TEXT = 1024 * 1024

const extensions: [RegExp, Language][] = [
  [/^\.([cm]?[jt]s|[jt]sx)$/, 'javascript'],
  [/^\.pyi?$/, 'python'],
  [/^\.go$/, 'go'],
  [/^\.rs$/, 'rust'],
  [/^\.(java|kt|groovy)$/, 'jvm'],
]

export const languageOf = (path: string): Language | null =>
  extensions.find(([pattern]) => pattern.test(posix.extname(path).toLowerCase()))?.[1] ?? null

const slashComment = /\/\/.*|\/\*[^]*?\*\//
const quoted = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'/

/** A template, with others and with braces inside its placeholders down to this depth. */
function templateOf(depth: number): string {
  const codeOf = (left: number): string =>
    left === 0 ? '[^{}`]*' : `(?:[^{}\`]|${templateOf(left - 1)}|\\{${codeOf(left - 1)}\\})*`
  return `\`(?:\\\\[^]|\\$\\{${codeOf(depth)}\\}|\\$(?!\\{)|[^\`\\\\$])*\``
}

const template = new RegExp(templateOf(3))
const regexLiteral =
  /\/(?<=(?:[(,=:[!&|?{;]|=>|\breturn)\s{0,80}\/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/[a-z]*/

/** A comment that a result is compared with is read as a string, and so comes before other comments. */
const lexicons: Record<Language, { expectation?: RegExp; comment: RegExp; strings: RegExp[] }> = {
  javascript: {
    expectation: /\/\/ *@ts-expect-error/,
    comment: new RegExp(`(?<=@ts-expect-error).+|${slashComment.source}`),
    strings: [quoted, template, regexLiteral],
  },
  python: {
    comment: /#.*|\\\r?\n\s*/,
    strings: [
      /[a-zA-Z]{0,2}(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?''')/,
      new RegExp(`[rbfutRBFUT]{0,2}(?:${quoted.source})`),
    ],
  },
  go: {
    expectation: /\/\/ *(?:Unordered o|O)utput:.*(?:\s*\/\/.*)*/,
    comment: slashComment,
    strings: [quoted, /`[^`]*`/],
  },
  rust: {
    comment: slashComment,
    strings: [
      /b?r(?<hashes>#*)"[^]*?"\k<hashes>/,
      /b?"(?:\\[^]|[^"\\])*"/,
      /b?'(?:\\[^][^'\n]{0,8}|[^'\\\n]{1,2})'(?!\w)/,
    ],
  },
  jvm: { comment: slashComment, strings: [/"""[^]*?"""/, quoted, /`[^`\n]*`/] },
}

const patterns = new Map<Language, RegExp>()

function patternOf(language: Language): RegExp {
  const { expectation = /(?!)/, comment, strings } = lexicons[language]
  const parts = [
    `(?<expectation>${expectation.source})`,
    `(?<comment>${comment.source})`,
    `(?<string>${strings.map(({ source }) => source).join('|')})`,
    String.raw`(?<number>\d\w*(?:\.\d\w*)?)`,
    String.raw`(?<word>[\w$\u00aa-\ufefe]+)`,
    String.raw`[=!]==?|[<>+*/:-]=|=>|->|::|&&|\|\||\+\+|--|\?[.?]|\S`,
  ]
  if (!patterns.has(language)) patterns.set(language, new RegExp(parts.join('|'), 'g'))
  return patterns.get(language)!
}

/** Without comments. null when the language is not known, or the brackets do not match. */
export function tokensOf(path: string, text: string): Token[] | null {
  const language = languageOf(path)
  if (!language || text.length > LARGEST_TEXT) return null
  const tokens: Token[] = []
  const open: number[] = []
  let [line, lineStart, nextBreak] = [1, 0, text.indexOf('\n')]
  let previousEnd = 0
  for (const { 0: found, index: start, groups = {} } of text.matchAll(patternOf(language))) {
    const continuesLine = groups.comment?.startsWith('\\')
    if (continuesLine) previousEnd = start + found.length
    if (groups.comment !== undefined) continue
    while (nextBreak !== -1 && nextBreak < start)
      [line, lineStart, nextBreak] = [line + 1, nextBreak + 1, text.indexOf('\n', nextBreak + 1)]
    const isString = groups.string !== undefined || groups.expectation !== undefined
    const kind = isString ? 'string' : groups.number ? 'number' : groups.word ? 'word' : 'mark'
    const indent = previousEnd <= lineStart ? start - lineStart : null
    previousEnd = start + found.length
    if (kind === 'mark' && '([{'.includes(found)) open.push(tokens.length)
    if (kind === 'mark' && ')]}'.includes(found)) {
      const opening = open.pop()
      if (opening === undefined) return null
      tokens[opening]!.span = tokens.length - opening
    }
    tokens.push({ kind, text: found, start, end: previousEnd, line, indent, span: 0 })
  }
  return open.length === 0 ? tokens : null
}

/** What a string says, whichever quotes it is in. */
export const contentOf = ({ text }: Token): string =>
  text
    .replace(/^\w*#*("""|'''|["'`])([^]*)\1#*$/, '$2')
    .replace(/\\(["'`])/g, '$1')
    .replaceAll('\r\n', '\n')

export const plainText = (token: Token): string =>
  token.kind === 'string' ? `"${contentOf(token)}"` : token.text

/** The tokens as they would be under any formatter. */
export const normalised = (tokens: readonly Token[]): string[] =>
  tokens
    .filter(
      ({ text }, index) => text !== ';' && !(text === ',' && /^[)\]}]$/.test(tokens[index + 1]?.text ?? '')),
    )
    .map(plainText)

export const wordsIn = (tokens: readonly Token[]): Set<string> =>
  new Set(tokens.filter(({ kind }) => kind === 'word').map(({ text }) => text))
