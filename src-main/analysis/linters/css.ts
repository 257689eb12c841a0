import type { Problem } from '../problem.ts'
import { cssRules } from '../rules/web-rules.ts'

const rules = Object.fromEntries(
  Object.entries(cssRules).map(([name, { options }]) => [name, options ? [true, options] : true]),
)

/** `scratch` is an empty folder, where stylelint finds no configuration or ignore file. */
export async function lintCss(text: string, scratch: string): Promise<Problem[]> {
  const { default: stylelint } = await import('stylelint')
  const { results } = await stylelint.lint({ code: text, config: { rules }, cwd: scratch })
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]
  const at = (line: number, column: number) => (lineStarts[line - 1] ?? 0) + column - 1
  const problems = results
    .flatMap(({ warnings }) => warnings)
    .map(({ rule, text: message, line, column, endLine = line, endColumn = column + 1 }) => ({
      rule: rule === 'CssSyntaxError' ? 'syntax-error' : `css/${rule}`,
      message: message.replace(` (${rule})`, ''),
      source: 'stylelint',
      start: at(line, column),
      end: at(endLine, endColumn),
    }))
  // A bad colour or unit is also an unknown value; the rule that names the cause is enough.
  const isExplained = (problem: Problem) =>
    problem.rule === 'css/declaration-property-value-no-unknown' &&
    problems.some((other) => other !== problem && other.start < problem.end && problem.start < other.end)
  return problems.filter((problem) => !isExplained(problem))
}
