import { createRequire } from 'node:module'
import type * as Ruff from '@astral-sh/ruff-wasm-nodejs'
import type { Problem, Span } from '../problem.ts'
import { ruffRules } from '../rules/ruff-rules.ts'
import { fixFor } from './fixes.ts'
import { isIntended } from './intended.ts'

type Location = Pick<Ruff.Diagnostic, 'start_location' | 'end_location'>

const settings = { 'target-version': 'py314', lint: { select: Object.keys(ruffRules) } }

let ruff: Ruff.Workspace | undefined

/** null if ruff crashed, as it does on very deep nesting. Its memory is then past use, so it is loaded afresh. */
function diagnose(text: string): Ruff.Diagnostic[] | null {
  const require = createRequire(import.meta.url)
  const file = require.resolve('@astral-sh/ruff-wasm-nodejs')
  const library = require(file) as typeof Ruff
  ruff ??= new library.Workspace(settings, library.PositionEncoding.Utf16)
  try {
    return ruff.check(text) as Ruff.Diagnostic[]
  } catch {
    ruff = undefined
    delete require.cache[file]
    return null
  }
}

/** Ruff itself honours `noqa`. An undefined name is one fault however often it is used. */
export function lintPython(path: string, text: string): Problem[] {
  const diagnostics = diagnose(text)
  if (!diagnostics)
    return [
      { rule: 'not-analysed', message: 'The linter crashed on this file.', source: 'ruff', start: 0, end: 0 },
    ]
  const lineStarts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((end) => end.index + end[0].length)]
  const at = ({ row, column }: Location['start_location']) =>
    (lineStarts[row - 1] ?? text.length) + column - 1
  const spanOf = (place: Location): Span => ({ start: at(place.start_location), end: at(place.end_location) })
  const problems = diagnostics.map(({ code, message, fix, ...place }): Problem => {
    const problem = {
      rule: code && code in ruffRules ? `ruff/${code}` : 'syntax-error',
      message,
      source: 'ruff',
      ...spanOf(place),
    }
    const edits = (fix?.edits ?? []).map(({ location, end_location, content }) => ({
      ...spanOf({ start_location: location, end_location }),
      text: content ?? '',
    }))
    return { ...problem, fix: fixFor(problem, edits, text) }
  })
  problems.sort((a, b) => a.start - b.start)
  // One syntax error hides or causes the rest.
  const broken = problems.find(({ rule }) => rule === 'syntax-error')
  const reported = (broken ? [broken] : problems).filter((problem) => !isIntended(problem, path, text))
  const faults = Map.groupBy(reported, (problem) =>
    problem.rule === 'ruff/F821' ? problem.message : problem,
  )
  return [...faults.values()].flatMap((same) => same.slice(0, 1))
}
