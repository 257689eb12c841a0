import type { Scopes } from '../../../languages/javascript/scopes.ts'
import type { ValueKind } from '../code/sighting.ts'
import type { Node, Syntax } from '../code/syntax.ts'
import type { Idioms } from './idioms.ts'

/** One way to rewrite a node. */
export interface Rewrite {
  /** What is replaced, when that is not the node that the template was given. */
  range?: { start: number; end: number }
  text: string
  /**
   * How likely such a slip is, as a natural logarithm. 0 is an ordinary wrong operator, -3 is far-fetched,
   * and above 0 the code itself gives the slip away.
   */
  weight: number
  /** The start of the change's title, such as "Replace < with <=". */
  action: string
  /** What gives it away, as a sentence. */
  clue?: string | undefined
  /** The new name is a known sibling of the old one. */
  isSibling?: true
  /** It makes a strict comparison convert its operands. */
  coerces?: boolean
  /** The condition that it takes out. */
  removes?: { start: number; end: number }
}

export interface Context {
  syntax: Syntax
  scopes: Scopes
  idioms: Idioms
  /** No probe reported, so nothing is known about values. */
  blind: boolean
  source(node: Node): string
  /** The kinds of value that the expression had under test. Empty when it was not seen. */
  kinds(node: Node): ReadonlySet<ValueKind>
}

export type Template = (node: Node, context: Context) => Iterable<Rewrite>

const BRIEF_LENGTH = 40

/** Code as it is quoted in a title. It is never cut inside a string: half a secret would escape masking. */
export function brief(code: string): string {
  const line = code.replace(/\s+/g, ' ')
  if (line.length <= BRIEF_LENGTH) return line
  const cut = line
    .matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[\w$]+|./gu)
    .find((token) => token.index + token[0].length >= BRIEF_LENGTH)
  return `${line.slice(0, cut?.index)}…`
}

export const replacing = (old: string, text: string) => ({
  text,
  action: `Replace ${brief(old)} with ${brief(text)}`,
})

/** `text`, which joins operands with `operator`, in parentheses if `node`'s place needs them. */
export function fitted(node: Node, operator: string, text: string): string {
  const { parent } = node
  const needed =
    parent?.type === 'LogicalExpression'
      ? parent.operator !== operator && (parent.operator === '??' || operator === '??' || operator === '||')
      : /^(Binary|Unary|Await|TS\w+)Expression$/.test(parent?.type ?? '') ||
        (parent?.type === 'MemberExpression' && parent.object === node) ||
        (parent && 'callee' in parent && parent.callee === node)
  return needed ? `(${text})` : text
}

export const isNullish = (kinds: ReadonlySet<ValueKind>): boolean =>
  kinds.has('undefined') || kinds.has('null')

export const isOnly = (kinds: ReadonlySet<ValueKind>, ...allowed: ValueKind[]): boolean =>
  kinds.size > 0 && [...kinds].every((kind) => allowed.includes(kind))

/** The line break and indent that put a new statement level with `statement`. */
export function lineBreakAt({ text }: Syntax, statement: Node): string {
  const lead = text.slice(text.lastIndexOf('\n', statement.start) + 1, statement.start)
  return (text.includes('\r\n') ? '\r\n' : '\n') + (/^[ \t]*/.exec(lead)?.[0] ?? '')
}

/** The text from `first` to `second` with the two exchanged. */
export function exchanged(first: Node, second: Node, context: Context) {
  const [a, b] = [context.source(first), context.source(second)]
  const text = b + context.syntax.text.slice(first.end, second.start) + a
  return { range: { start: first.start, end: second.end }, text, action: `Swap ${brief(a)} and ${brief(b)}` }
}

export const namesIn = (code: string): string[] =>
  code
    .replace(/(['"]).*?\1|\.\s*[\w$]+|\b(typeof|null|undefined|true|false|this)\b/g, '')
    .match(/[A-Za-z_$][\w$]*/g) ?? []

/** Every name in `donor` means something at `place`. */
export function canMove(donor: Node, place: Node, context: Context): boolean {
  const { scopes } = context
  const visible = new Set(scopes.visibleAt(place).map((binding) => binding.name))
  const there = new Set(scopes.visibleAt(donor).map((binding) => binding.name))
  return namesIn(context.source(donor)).every((name) => visible.has(name) || !there.has(name))
}
