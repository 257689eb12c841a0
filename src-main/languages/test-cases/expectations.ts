import { endOfLine, endOfTypeArguments } from '../statements.ts'
import { type Language, normalised, plainText, type Token } from '../tokens.ts'

/** What a piece of test code holds its results to. Each list is compared as a bag. */
export interface Expectations {
  assertions: string[]
  /** Literals outside the assertions, such as a table's rows, and whatever is named as expected. */
  values: string[]
  /** For each assertion, how many ways to skip it or swallow its failure come before it. */
  escapes: number[]
}

const asserts =
  /^_?((debug_|prop_)?assert|expect|should|verify|check|must|ensure)(?!ed|ation)([A-Z_]\w*)?$|^(require|raises|warns|fail|Expect|panic|unreachable|unwrap(_err)?)$/
const assertsOnContext =
  /^(equal|same|strict|deep|not|ok|is|true|false|throws|rejects|match|like|regex|snapshot|has|plan)/
const failsInGo = /^(Error|Fatal|Fail)/
const namesExpected = /^(expected|want)/i
/** Logging and labels; and conditions for skipping, since a run shows whether a test was skipped. */
const expectsNothing =
  /^(print|println|eprintln|dbg|console|Log|Logf|Println|Printf|DisplayName|[sS]kip(if|If|f|Unless)?|runIf|xfail|Ignore|Disabled)$/
const escapes = /^(if|suppress|recover|continue)$/
const constants = /^(true|false|null|undefined|nil|True|False|None)$/

/** The index just past `name.more(arguments)`, however long the chain. */
function endOfChain(tokens: readonly Token[], from: number): number {
  let at = from + 1
  for (let token = tokens[at]; token; token = tokens[at]) {
    if (/^(\.|\?\.|::)$/.test(token.text)) at += 2
    else if (token.text === '!' && tokens[at + 1]?.span) at += 2 + tokens[at + 1]!.span
    else if (token.text === '(' && token.indent === null) at += token.span + 1
    else if (token.text === '<' && at === from + 1) at = endOfTypeArguments(tokens, at)
    else break
  }
  return at
}

/** The index just past the assertion that starts here, or null if none does. */
function endOfAssertion(tokens: readonly Token[], at: number, language: Language): number | null {
  const [before, token, next, member] = [tokens[at - 1], tokens[at]!, tokens[at + 1], tokens[at + 2]]
  if (token.kind !== 'word' || /^(def|func|fn|function|void)$/.test(before?.text ?? '')) return null
  if (token.text === 'assert' && (language === 'python' || language === 'jvm')) return endOfLine(tokens, at)
  if (token.text === 'if' && language === 'go') {
    const block = tokens.findIndex(
      (other, index) => index > at && other.text === '{' && tokens[index + 1]?.indent !== null,
    )
    return block === -1 ? null : block
  }
  if (token.text === 'require' && next?.text !== '.') return null
  const onContext = token.text === 't' && next?.text === '.' && assertsOnContext.test(member?.text ?? '')
  const isUsed = /^[.(!<]$/.test(next?.text ?? '')
  return (asserts.test(token.text) && isUsed) || onContext ? endOfChain(tokens, at) : null
}

/** Only its own arguments: in `test.skipIf(slow)('title', …)` the second bracket holds the test. */
function endOfCall(tokens: readonly Token[], at: number): number {
  const bracket = at + (tokens[at + 1]?.text === '.' ? 3 : tokens[at + 1]?.text === '!' ? 2 : 1)
  const holdsTest = /^(it|test|describe)$/.test(tokens[at - 2]?.text ?? '') && tokens[at]!.text === 'skip'
  return tokens[bracket]?.text === '(' && !holdsTest ? bracket + tokens[bracket]!.span + 1 : at + 1
}

const isDocstring = (tokens: readonly Token[], at: number) =>
  tokens[at]!.kind === 'string' &&
  tokens[at]!.indent !== null &&
  tokens[at - 1]?.text === ':' &&
  tokens[at + 1]?.kind !== 'mark'

export function expectationsOf(tokens: readonly Token[], language: Language): Expectations {
  const found: Expectations = { assertions: [], values: [], escapes: [] }
  let escapesSoFar = 0
  const lastCatch = tokens.findLastIndex(({ text }) => text === 'catch' || text === 'except')
  const note = (assertion: string) => {
    found.assertions.push(assertion)
    found.escapes.push(escapesSoFar)
  }
  for (let at = 0; at < tokens.length;) {
    const [token, next] = [tokens[at]!, tokens[at + 1]]
    if (token.text === 'xfail') escapesSoFar++
    let end = endOfAssertion(tokens, at, language)
    if (end !== null) note(normalised(tokens.slice(at, end)).join(' '))
    else if (language === 'go' && failsInGo.test(token.text) && /^[tb]$/.test(tokens[at - 2]?.text ?? '')) {
      // Its arguments are only the message.
      note('fail')
      end = endOfChain(tokens, at)
    } else if (token.kind === 'string' && token.text.startsWith('//')) note(token.text.replace(/\s+/g, ' '))
    else if (expectsNothing.test(token.text) && token.kind === 'word') end = endOfCall(tokens, at)
    else if (language === 'python' && isDocstring(tokens, at)) end = at + 1
    else if (namesExpected.test(token.text) && /^:?=$/.test(next?.text ?? '')) {
      end = endOfLine(tokens, at + 1)
      found.values.push(
        ...tokens
          .slice(at + 2, end)
          .filter(({ kind }) => kind !== 'mark')
          .map(plainText),
      )
    } else if (token.kind === 'string' || token.kind === 'number' || constants.test(token.text))
      found.values.push(plainText(token))
    else if (escapes.test(token.text) || (token.text === 'return' && endOfLine(tokens, at) === at + 1))
      escapesSoFar++
    else if (token.text === 'try' && at < lastCatch) escapesSoFar++
    at = end ?? at + 1
  }
  return found
}

/** The items of `wanted` that `bag` lacks, counting repeats. */
export function missingFrom(bag: readonly string[], wanted: readonly string[]): string[] {
  const left = new Map<string, number>()
  for (const item of bag) left.set(item, (left.get(item) ?? 0) + 1)
  return wanted.filter((item) => {
    left.set(item, (left.get(item) ?? 0) - 1)
    return left.get(item)! < 0
  })
}

/** Whether everything that was expected still is, and is still reached. */
export function keepsExpectations(before: Expectations, after: Expectations): boolean {
  if (missingFrom(after.assertions, before.assertions).length > 0) return false
  if (missingFrom(after.values, before.values).length > 0) return false
  const fewest = ({ assertions, escapes: counts }: Expectations, assertion: string) =>
    counts[assertions.indexOf(assertion)] ?? 0
  return before.assertions.every((assertion) => fewest(after, assertion) <= fewest(before, assertion))
}
