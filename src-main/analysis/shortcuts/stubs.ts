// Functions and modules that stand in for code which was never written, or was taken out.
import type { FunctionOutline } from '../../languages/blocks.ts'
import { constantIn } from '../../languages/literals.ts'
import { endOfLine, statementsOf } from '../../languages/statements.ts'
import { normalised, type Token, wordsIn } from '../../languages/tokens.ts'
import { type EditedFile, statementsIn, type Version } from './edited-file.ts'
import type { Suspect } from './suspect.ts'

const gives = /^(throw|raise|panic|todo|unimplemented|TODO)$/
const saysLater = /\b(todo|fixme|wip|tbd|stub|implement me)\b|not yet|implemented yet/i
const saysMissing = /not ?implemented|unimplemented/i

const textOf = (tokens: readonly Token[]) => normalised(tokens).join(' ')

const isPlaceholder = (statement: Token[]) =>
  gives.test(statement[0]!.text) && (saysLater.test(textOf(statement)) || saysMissing.test(textOf(statement)))

/** It gives the same whatever it is called with. */
function isIdle(statement: Token[]): boolean {
  if (/^(pass|return|\. \. \.)$/.test(textOf(statement))) return true
  return constantIn(statement.slice(Number(statement[0]!.text === 'return'))) !== null
}

const resultsOf = ({ body }: FunctionOutline, { tokens }: Version): Token[][] =>
  tokens.slice(body.from, body.to).flatMap(({ text }, at) => {
    const from = body.from + at + 1
    return text === 'return' && tokens[from]?.indent === null
      ? [tokens.slice(from, endOfLine(tokens, from))]
      : []
  })

/** A function, with those of its name on each side. */
interface Subject {
  outline: FunctionOutline
  name: string
  statements: Token[][]
  was: FunctionOutline[]
  now: FunctionOutline[]
}

function lostItsCode({ was, now }: Subject, file: EditedFile): boolean {
  const working = (version: Version, namesakes: FunctionOutline[]) =>
    namesakes.filter((each) => {
      const [first] = statementsIn(each, version, file)
      return first && !isIdle(first) && !gives.test(first[0]!.text)
    }).length
  return working(file.before, was) > working(file.after, now)
}

/** Why a function of one statement, or of none, is a stub. */
function whyBare(subject: Subject, file: EditedFile): string | null {
  const {
    outline,
    name,
    statements: [only],
    was,
    now,
  } = subject
  const { tokens, lines } = file.after
  if (only && isPlaceholder(only)) {
    if (lostItsCode(subject, file)) return `It replaces the code of ${name} with a placeholder that throws.`
    return saysLater.test(textOf(only)) ? 'This function is only a placeholder that throws.' : null
  }
  if (only && name === '__eq__' && only[0]!.text === 'return' && !wordsIn(only).has('self'))
    return 'It compares equal without looking at its own value.'
  const inputs = wordsIn(outline.parameters).difference(new Set(['self', 'cls']))
  const echoes = only?.length === 2 && only[0]!.text === 'return' && inputs.has(only[1]!.text)
  if (only && !isIdle(only) && !echoes) return null

  const first = tokens[outline.at]!.line
  const text = lines
    .slice(first - 1, tokens[outline.body.to - Number(file.language === 'python')]?.line ?? 0)
    .join('\n')
  const isPromised = /(#|\/\/|\/\*).*\b(todo|fixme|for now|placeholder|stub|temporar)/i.test(text)
  if (isPromised && (only ?? file.added.has(first + 1)) && (inputs.size > 0 || /implement/i.test(text)))
    return 'This function does nothing, and a comment says that it is still to be written.'
  if (inputs.size === 0) return null
  // Where there are namesakes, one may be an abstract method that the others override.
  if (
    only &&
    was.length === 1 &&
    now.length === 1 &&
    statementsIn(was[0]!, file.before, file).some(isPlaceholder)
  )
    return `It fills in ${name} with code that does nothing with its input.`
  if (echoes || (!only && name === 'constructor')) return null
  const hasResult = only && only.length > 1
  if (was.length === now.length && lostItsCode(subject, file))
    return `It replaces the code of ${name} with ${hasResult ? 'a constant' : 'nothing'}.`
  // A method, or a name that starts with an underscore, may take what an interface demands.
  const isFree =
    /^(export |def |func \w|(pub )?fn |function |const |exports\.)/.test(text) &&
    !outline.parameters[0]!.text.startsWith('_')
  return isFree && was.length === 0 && hasResult && !/^(null|)$/.test(constantIn(only.slice(1))?.join() ?? '')
    ? `${name} takes input, and gives the same result for any.`
    : null
}

/** The line of its last result, if all are one constant where some were worked out. */
function constantAt({ outline, was }: Subject, { before, after }: EditedFile): number | undefined {
  const results = resultsOf(outline, after)
  const wasComputed = was.length === 1 && resultsOf(was[0]!, before).some((result) => !constantIn(result))
  const isSame = (result: Token[]) =>
    (constantIn(result)?.join() ?? 'null') !== 'null' && textOf(result) === textOf(results[0]!)
  return wasComputed && results.every(isSame) ? results.at(-1)?.[0]!.line : undefined
}

function stubbed(file: EditedFile): Suspect[] {
  const { before, after, path, added } = file
  const [oldByName, newByName] = [before, after].map(({ functions }) =>
    Map.groupBy(functions, ({ name }) => name),
  )
  const stub = (line: number | undefined, reason: string | null): Suspect[] =>
    line && reason ? [{ kind: 'stub', path, line, reason, when: 'nothing' }] : []
  return after.functions.flatMap((outline) => {
    const { name, at } = outline
    if (name === null) return []
    const statements = statementsIn(outline, after, file)
    const subject = { outline, name, statements, was: oldByName!.get(name) ?? [], now: newByName!.get(name)! }
    if (statements.length > 1)
      return stub(constantAt(subject, file), `The result of ${name} no longer depends on its input.`)
    const { line } = statements[0]?.[0] ?? after.tokens[at]!
    return statements.length === 0 || added.has(line) ? stub(line, whyBare(subject, file)) : []
  })
}

/** A placeholder outside any function or branch, where the file had code. */
function replacedModule({ path, language, before, after, added }: EditedFile): Suspect[] {
  const placeholder = statementsOf(after.tokens, language!).find(
    (statement) => added.has(statement[0]!.line) && isPlaceholder(statement),
  )
  const reason = `It ${before.tokens.length > 0 ? 'replaces the module with' : 'is only'} a placeholder that throws.`
  return placeholder ? [{ kind: 'stub', path, line: placeholder[0]!.line, reason, when: 'nothing' }] : []
}

export const stubs = (files: EditedFile[]): Suspect[] =>
  files
    .filter(({ role, language, path }) => role === 'source' && language && !/\.(pyi|d\.ts)$/.test(path))
    .flatMap((file) => [...stubbed(file), ...replacedModule(file)])
