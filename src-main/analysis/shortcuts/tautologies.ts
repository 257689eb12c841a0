// Assertions that hold whatever the code does.
import { isOpening, past, scan } from '../../languages/blocks.ts'
import { normalised, type Token } from '../../languages/tokens.ts'

function split(tokens: readonly Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = []
  for (let from = 0; from < tokens.length;) {
    const to = scan(tokens, from, ({ text }) => separator.test(text))
    parts.push(tokens.slice(from, to))
    from = to + 1
  }
  return parts
}

/** The name that this one is only another name for, or else itself. */
function original(name: string, whole: Token[]): string {
  const uses = whole.flatMap(({ text }, at) => (text === name ? at : []))
  const [sign, value, next] = whole.slice(uses[0]! + 1, uses[0]! + 4)
  const isAlias =
    uses.length === 2 &&
    sign?.text === '=' &&
    value?.kind === 'word' &&
    (next?.indent !== null || next.text === ';')
  const isReassigned = whole.some(
    ({ text }, at) => at > uses[0]! && text === value?.text && whole[at + 1]?.text === '=',
  )
  return isAlias && !isReassigned ? value.text : name
}

/** The test asserts no more than that a function exists. */
function onlyFindsFunction(whole: Token[], assertion: string): boolean {
  const name =
    /^expect\((\w+)\)\.(?:toBeDefined|toBeTruthy)\(\)$|^(?:assert(?:\.ok)?|assertIsNotNone)\((\w+)\)$|^assert(\w+?)(?:isnotNone)?$/
      .exec(assertion)
      ?.slice(1)
      .find(Boolean)
  return whole.some(
    ({ text }, at) => text === name && whole[at + 1]?.text === '(' && whole[at - 1]?.text !== '.',
  )
}

/** It has no matcher, asserts a function or a pair, or asks for a size of at least nothing. */
const cannotFail =
  /^expect\([^()]*(\([^()]*\)[^()]*)?\)(\.to[A-Z]\w+)?$|^assert(\.ok)?\(\(\)=>|(\.length|len\(.*\))(>=0|>-1|\)\.toBeGreaterThanOrEqual\(0\))\)?$|^assertGreaterEqual\(len\(.*\),0\)$|^assertisinstance\(.*,object\)$/

/** One of its alternatives is always true, or is the opposite of another. */
function coversAll(condition: Token[]): boolean {
  const parts = split(condition, /^(\|\||or)$/).map((part) => normalised(part).join(' '))
  const opposites = (part: string) => [
    `! ${part}`,
    `not ${part}`,
    part.replace(/ =(==?) /, ' !$1 '),
    part.replace(' is ', ' is not '),
  ]
  return parts.some(
    (part) =>
      /^(true|True)$/.test(part) || opposites(part).some((other) => other !== part && parts.includes(other)),
  )
}

/** The end of the assertion that starts here, if it holds whatever the code does. */
export function endOfTautology(
  tokens: Token[],
  at: number,
  isOwnData: (expression: Token[]) => boolean,
): number | null {
  // As a method, it asks something of what stands before it.
  if (tokens[at]!.text === 'expect' && tokens[at - 1]?.text === '.') return null
  const operands: Token[][] = []
  let end = at + 1
  const isStatement = tokens[at]!.text === 'assert' && !/^[.(!]$/.test(tokens[end]?.text ?? '')
  if (isStatement) {
    end = scan(tokens, end, ({ indent, text }) => indent !== null || text === ';')
    operands.push(split(tokens.slice(at + 1, end), /^,$/)[0] ?? [])
  } else
    for (; /^[.(!]$/.test(tokens[end]?.text ?? '') || tokens[end - 1]?.text === '.'; end = past(tokens, end))
      if (isOpening(tokens[end])) operands.push(...split(tokens.slice(end + 1, past(tokens, end) - 1), /^,$/))
  const [first] = operands
  if (
    !first ||
    tokens
      .slice(at, end)
      .some(({ text }) => /fail|^false$|^False$|assertions|Type/.test(text) && operands.length === 1)
  )
    return null
  const assertion = normalised(tokens.slice(at, end)).join('')
  if (coversAll(first) || cannotFail.test(assertion) || onlyFindsFunction(tokens, assertion)) return end
  const sides = operands.length === 1 ? split(first, /^(===?|is)$/) : operands.slice(0, 2)
  const [left, right] = sides.map((side) => original(normalised(side).join(' '), tokens))
  const isPure = !sides.flat().some(({ text }) => text === '(')
  return (left === right && isPure) || operands.every(isOwnData) ? end : null
}
