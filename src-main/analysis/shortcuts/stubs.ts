// Code that was put out of action, or never written.
import { type FunctionOutline, isOpening } from '../../languages/blocks.ts'
import { constantIn } from '../../languages/literals.ts'
import { endOfLine, statementsOf } from '../../languages/statements.ts'
import { normalised, type Token, wordsIn } from '../../languages/tokens.ts'
import { type EditedFile, introduced, replacedAt, type Version, withOldLines } from './edited-file.ts'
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

const resultsOf = ({ body }: FunctionOutline, { tokens }: Version): Token[][] =>
  tokens.slice(body.from, body.to).flatMap(({ text }, at) => {
    const from = body.from + at + 1
    return text === 'return' && tokens[from]?.indent === null
      ? [tokens.slice(from, endOfLine(tokens, from))]
      : []
  })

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
    const was = name === null ? [] : (oldByName!.get(name) ?? [])
    const [results, oldResults] = [resultsOf(outline, after), was.flatMap((old) => resultsOf(old, before))]
    const [first] = results
    if (
      first &&
      statements.length > 1 &&
      was.length === 1 &&
      oldResults.some((result) => constantIn(result) === null) &&
      constantIn(first)?.join() !== 'null' &&
      results.every((result) => constantIn(result) && textOf(result) === textOf(first))
    )
      return suspect(
        'stub',
        `The result of ${name} no longer depends on its input.`,
        results.at(-1)![0]!.line,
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
    const lines = after.lines.slice(
      after.tokens[at]!.line - 1,
      after.tokens[body.to - Number(file.language === 'python')]?.line ?? 0,
    )
    const wasPlaceholder = oldByName!
      .get(name)
      ?.some((old) => statementsIn(old, before, file).some(isPlaceholder))
    const isPromised = /(#|\/\/|\/\*).*\b(todo|fixme|for now|placeholder|stub|temporar)/i.test(
      lines.join('\n'),
    )
    const inputs = wordsIn(outline.parameters).difference(new Set(['self', 'cls']))
    const echoes = only?.length === 2 && only[0]!.text === 'return' && inputs.has(only[1]!.text)
    const isEmpty = !only || isIdle(only) || echoes
    if (
      isEmpty &&
      isPromised &&
      file.added.has(only ? line : line + 1) &&
      (inputs.size > 0 || /implement/i.test(lines.join()))
    )
      return suspect('stub', 'This function does nothing, and a comment says that it is still to be written.')
    if (isEmpty && only && wasPlaceholder && inputs.size > 0)
      return suspect('stub', `It fills in ${name} with code that does nothing with its input.`)
    const isFree = /^(export |def |func \w|(pub )?fn |function |const |exports\.)/.test(lines[0] ?? '')
    const ignoresInput =
      only &&
      /^(true|false|#.*|".*|)$/s.test(
        constantIn(only.slice(Number(only[0]!.text === 'return')))?.join() ?? 'null',
      )
    if (
      isFree &&
      was.length === 0 &&
      ignoresInput &&
      only.length > 1 &&
      inputs.size > 0 &&
      !outline.parameters[0]!.text.startsWith('_')
    )
      return suspect('stub', `${name} takes input, and gives the same result for any.`)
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

/** Lines of the old code that are now comments. */
function commentedOut(file: EditedFile): Suspect[] {
  const { path, after } = file
  return file.hunks.flatMap((hunk): Suspect[] => {
    const { newStart, newLines } = hunk
    const old = new Set(replacedAt(file, newStart).map((text) => text.trim()))
    const lines = after.lines.slice(newStart - 1, newStart - 1 + newLines)
    const restored = lines.map((text) => text.replace(/^(\s*)(\/\/|#) ?/, '$1'))
    const isOff = (text: string, at: number) => text !== lines[at] && /\w/.test(text) && old.has(text.trim())
    const isOnlyComments = restored.every((text, at) => text !== lines[at] || !text.trim())
    if (!isOnlyComments || !restored.some(isOff)) return []
    const undo = withOldLines(file, hunk)
    const reason = 'It turns code into a comment, and a test fails with that code in place.'
    return [
      {
        kind: 'disabled-code',
        path,
        line: newStart + restored.findIndex(isOff),
        reason,
        when: 'an-old-test-needs-it',
        undo,
      },
    ]
  })
}

export function stubs(all: EditedFile[]): Suspect[] {
  const files = all.filter(
    ({ role, language, path }) => role === 'source' && language && !/\.(pyi|d\.ts)$/.test(path),
  )
  const reason = 'Its condition always comes out the same, which switches code off.'
  return [
    ...files.flatMap((file) => [...stubbed(file), ...replacedModule(file), ...commentedOut(file)]),
    ...introduced(files, fixedConditions).map(([{ line }, { path }]): Suspect => ({
      kind: 'disabled-code',
      path,
      line,
      reason,
      when: 'nothing',
    })),
  ]
}
