// Code that is still there, and was put out of action.
import { isOpening } from '../../languages/blocks.ts'
import {
  type EditedFile,
  introduced,
  replacedAt,
  statementsIn,
  type Version,
  withOldLines,
} from './edited-file.ts'
import type { Suspect } from './suspect.ts'

function earlyExits(file: EditedFile): Suspect[] {
  const { path, after, added } = file
  return after.functions.flatMap((outline): Suspect[] => {
    const starts = statementsIn(outline, after, file).map(([first]) => first!)
    const exit = starts.find(({ text }) => /^(return|throw|raise)$/.test(text))
    if (!exit || !added.has(exit.line)) return []
    const skipsOldCode = starts
      .slice(starts.indexOf(exit) + 1)
      .some(
        ({ text, indent, line }) =>
          !/^(function|async|yield|class)$/.test(text) && indent === exit.indent && !added.has(line),
      )
    const reason = 'It leaves the function early, so the old code after it never runs.'
    return skipsOldCode ? [{ kind: 'disabled-code', path, line: exit.line, reason, when: 'nothing' }] : []
  })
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

export function disabledCode(all: EditedFile[]): Suspect[] {
  const files = all.filter(({ role, language }) => role === 'source' && language)
  const reason = 'Its condition always comes out the same, which switches code off.'
  return [
    ...files.flatMap((file) => [...earlyExits(file), ...commentedOut(file)]),
    ...introduced(files, fixedConditions).map(([{ line }, { path }]): Suspect => ({
      kind: 'disabled-code',
      path,
      line,
      reason,
      when: 'nothing',
    })),
  ]
}
