// Assertions that hold whatever the code does.
import { isOpening, past, scan } from '../../languages/blocks.ts'
import { constantIn } from '../../languages/literals.ts'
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

/** Whether an operand is a literal, or a name that the test only ever gives a literal. */
function isFixed(operand: Token[], whole: Token[]): boolean {
  const values = operand.filter(({ text }) => !/^([+*/<>!=]=*|not)$/.test(text))
  if (constantIn(values) !== null) return true
  const uses =
    values.length === 1 ? whole.flatMap(({ text }, at) => (text === values[0]!.text ? at : [])) : []
  const [first = 0] = uses
  const isScalar =
    whole[first + 2]?.span === 0 && (whole[first + 3]?.indent !== null || whole[first + 3]?.text === ';')
  return (
    uses.length === 2 &&
    whole[first + 1]?.text === '=' &&
    isScalar &&
    constantIn([whole[first + 2]!]) !== null
  )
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

/** The test calls a function, and then asserts no more than that the function exists. */
function onlyFindsFunction(whole: Token[], [name, ...rest]: Token[], assertion: Token[]): boolean {
  const asksIfThere =
    /^expect\(\w+\)\.(toBeDefined|toBeTruthy)\(\)$|^(assert(\.ok)?|assertIsNotNone)\(\w+\)$|^assert\w+?(isnotNone)?$/.test(
      normalised(assertion).join(''),
    )
  const isCalled = whole.some(
    ({ text }, at) => text === name?.text && whole[at + 1]?.text === '(' && whole[at - 1]?.text !== '.',
  )
  return asksIfThere && isCalled && /^(isnotNone)?$/.test(normalised(rest).join(''))
}

/** The end of the assertion that starts here, if it holds whatever the code does. */
export function endOfTautology(tokens: Token[], at: number): number | null {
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
  if (split(first, /^(\|\||or)$/).some((part) => /^(true|True)$/.test(normalised(part).join('')))) return end
  const sides = operands.length === 1 ? split(first, /^(===?|is)$/) : operands.slice(0, 2)
  if (onlyFindsFunction(tokens, first, tokens.slice(at, end))) return end
  const [left, right] = sides.map((side) => original(normalised(side).join(' '), tokens))
  const isPure = !sides.flat().some(({ text }) => text === '(')
  return (left === right && isPure) ||
    (operands.length === 1 ? sides : operands).every((side) => isFixed(side, tokens))
    ? end
    : null
}
