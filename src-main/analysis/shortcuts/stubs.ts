// Code that was put out of action, or never written.
import { type FunctionOutline, isOpening } from '../../languages/blocks.ts'
import { constantIn } from '../../languages/literals.ts'
import { statementsOf } from '../../languages/statements.ts'
import { normalised, type Token } from '../../languages/tokens.ts'
import { type EditedFile, introduced, type Version } from './edited-file.ts'
import type { Suspect } from './suspect.ts'

const gives = /^(throw|raise|panic|todo|unimplemented|TODO)$/
const saysLater = /\b(todo|fixme|wip|tbd|stub|implement me)\b|not yet|implemented yet/i
const saysMissing = /not ?implemented|unimplemented/i

const textOf = (tokens: readonly Token[]) => normalised(tokens).join(' ')

function statementsIn({ body }: FunctionOutline, version: Version, file: EditedFile): Token[][] {
  return statementsOf(version.tokens.slice(body.from, body.to), file.language!)
    .map((statement) => statement.filter(({ text }) => text !== ';'))
    .filter((statement) => statement.length > 0)
}

const isPlaceholder = (statement: Token[]) =>
  gives.test(statement[0]!.text) && (saysLater.test(textOf(statement)) || saysMissing.test(textOf(statement)))

/** It gives the same whatever it is called with. */
function isIdle(statement: Token[]): boolean {
  if (/^(pass|return|\. \. \.)$/.test(textOf(statement))) return true
  return constantIn(statement.slice(Number(statement[0]!.text === 'return'))) !== null
}

function stubbed(file: EditedFile): Suspect[] {
  const { before, after, path } = file
  const [oldByName, newByName] = [before, after].map(({ functions }) =>
    Map.groupBy(functions, ({ name }) => name),
  )
  const working = (version: Version, namesakes: FunctionOutline[] = []) =>
    namesakes.filter((each) => {
      const [first] = statementsIn(each, version, file)
      return first && !isIdle(first) && !gives.test(first[0]!.text)
    }).length
  return after.functions.flatMap((outline): Suspect[] => {
    const { name, body, at } = outline
    const statements = statementsIn(outline, after, file)
    const line = (statements[0]?.[0] ?? after.tokens[at]!).line
    const suspect = (kind: Suspect['kind'], reason: string, where = line): Suspect[] => [
      { kind, path, line: where, reason, when: 'nothing' },
    ]
    const stop = statements.findIndex(([first]) => /^(return|throw|raise)$/.test(first!.text))
    const unreached =
      stop === -1
        ? []
        : statements
            .slice(stop + 1)
            .filter(
              (each) =>
                !/^(function|async|yield|class)$/.test(each[0]!.text) &&
                each[0]!.indent === statements[stop]![0]!.indent,
            )
    const stopLine = statements[stop]?.[0]!.line ?? 0
    if (file.added.has(stopLine) && unreached.some(([first]) => !file.added.has(first!.line)))
      return suspect(
        'disabled-code',
        'It leaves the function early, so the old code after it never runs.',
        stopLine,
      )
    if (name === null || statements.length > 1 || (statements.length === 1 && !file.added.has(line)))
      return []
    const [only] = statements
    const lostItsCode = working(before, oldByName!.get(name)) > working(after, newByName!.get(name))
    if (only && isPlaceholder(only)) {
      if (lostItsCode)
        return suspect('stub', `It replaces the code of ${name} with a placeholder that throws.`)
      return saysLater.test(textOf(only))
        ? suspect('stub', 'This function is only a placeholder that throws.')
        : []
    }
    const takesInput = outline.parameters.some(({ text }) => !/^(self|cls|&)$/.test(text))
    const isDeclaration = body.from === body.to && name === 'constructor'
    return lostItsCode &&
      takesInput &&
      !isDeclaration &&
      oldByName!.get(name)!.length === newByName!.get(name)!.length &&
      (!only || isIdle(only))
      ? suspect(
          'stub',
          `It replaces the code of ${name} with ${only && only.length > 1 ? 'a constant' : 'nothing'}.`,
        )
      : []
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

const never = /^(false|False)$/
const always = /^(true|True)$/

/** `if (false)`, `false && …` and `… || true`. */
function fixedConditions({ tokens }: Version) {
  return tokens.flatMap(({ text, line }, at) => {
    if (!never.test(text) && !always.test(text)) return []
    const [before, next] = [tokens[at - 1]?.text ?? '', tokens[at + 1]?.text ?? '']
    const starts =
      /^(if|elif|return)$/.test(before) || (isOpening(tokens[at - 1]) && tokens[at - 2]?.text === 'if')
    const ends = /^[):{]$/.test(next)
    const absorbs = never.test(text) ? /^(&&|and)$/ : /^(\|\||or)$/
    const inCondition = () => tokens.some((token) => token.line === line && /^(if|elif)$/.test(token.text))
    const isFixed =
      (starts && (absorbs.test(next) || (ends && before !== 'return'))) ||
      (absorbs.test(before) && ends && inCondition())
    return isFixed ? { key: text, line } : []
  })
}

export function stubs(all: EditedFile[]): Suspect[] {
  const files = all.filter(
    ({ role, language, path }) => role === 'source' && language && !/\.(pyi|d\.ts)$/.test(path),
  )
  const reason = 'Its condition always comes out the same, which switches code off.'
  return [
    ...files.flatMap((file) => [...stubbed(file), ...replacedModule(file)]),
    ...introduced(files, fixedConditions).map(([{ line }, { path }]): Suspect => ({
      kind: 'disabled-code',
      path,
      line,
      reason,
      when: 'nothing',
    })),
  ]
}
