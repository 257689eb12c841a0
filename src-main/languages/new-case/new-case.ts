import type { Difference } from '../../core/evidence.ts'
import { contentOf, type Token, tokensOf } from '../tokens.ts'

/** One call, and what it must give. */
export type PinnedCall = NonNullable<Difference['call']> & {
  arguments: string
  /** The file that defines it. */
  path: string
}

/** A file of tests that is to gain a case. Its line ends are `\n`. */
export interface TestFile {
  path: string
  text: string
  tokens: Token[]
}

export const indentOf = ({ text }: TestFile): string => /[{:]\n(\t| +)\S/.exec(text)?.[1] ?? '  '

/** The quote that most of its strings have. */
function quoteOf({ tokens }: TestFile): string {
  const uses = (quote: string) => tokens.filter(({ text }) => text.startsWith(quote)).length
  return uses("'") > uses('"') ? "'" : '"'
}

/** `code` with the file's own quotes, on the strings that need no new escape for that. */
export function requoted(file: TestFile, code: string): string {
  const quote = quoteOf(file)
  const isPlain = (token: Token) => /^(["'])[^"']*\1$/.test(token.text)
  const strings = (tokensOf(file.path, code) ?? []).filter(isPlain)
  return strings.reduceRight(
    (text, token) => text.slice(0, token.start) + quote + contentOf(token) + quote + text.slice(token.end),
    code,
  )
}

/** Puts `lines` on a line of their own after this statement, or before all code if there is none. */
export function insertedAfter({ text, tokens }: TestFile, statement: Token[] | undefined, lines: string[]) {
  const at = statement ? `${text}\n`.indexOf('\n', statement.at(-1)!.end) + 1 : (tokens[0]?.start ?? 0)
  return text.slice(0, at) + lines.map((line) => `${line}\n`).join('') + text.slice(at)
}
