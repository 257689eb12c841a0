// A fix is safe when the code as written can't be what was meant, and only one thing can be.
import type { Problem, Replacement } from '../problem.ts'

export const pythonFixTitles: Record<string, string> = {
  'ruff/F632': 'Compare with literals by value',
  'ruff/F901': 'Raise NotImplementedError',
  'ruff/W605': 'Keep backslashes that are no escape',
  'ruff/T100': 'Remove breakpoints',
}

/** Only where it is a line of its own, and the line above shows that its block holds something else. */
function withoutBreakpoint({ start, end }: Problem, text: string): Replacement | null {
  const lineStart = text.lastIndexOf('\n', start) + 1
  const indent = text.slice(lineStart, start)
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end, end + 200))?.[0]
  if (text.slice(start, end) !== 'breakpoint()' || rest === undefined || indent.trim() !== '') return null
  const isCode = (line: string) => !/^\s*(#|$)/.test(line)
  const above = text.slice(0, lineStart).split('\n').findLast(isCode) ?? ''
  const below =
    text
      .slice(end + rest.length)
      .split('\n')
      .find(isCode) ?? ''
  const isSibling = (line: string) => /^[ \t]*/.exec(line)?.[0] === indent
  const opensBlock = /:\s*(#.*)?\s*$/.test(above)
  if (/[\\([{,]\s*$/.test(above) || !(isSibling(below) || (isSibling(above) && !opensBlock))) return null
  return { start: lineStart, end: end + rest.length, text: '' }
}

/** `edits` are those that ruff offers. */
export function fixFor(problem: Problem, edits: Replacement[], text: string): Replacement | null {
  if (problem.rule === 'ruff/T100') return withoutBreakpoint(problem, text)
  return problem.rule in pythonFixTitles && edits.length === 1 ? edits[0]! : null
}
