import { findingId } from '../core/finding-id.ts'
import type { Finding } from '../core/finding.ts'
import { parseJavaScript } from '../languages/javascript/parse.ts'
import { isJavaScript } from '../languages/javascript/syntax-tree.ts'
import { lineIndex } from '../languages/line-index.ts'
import { distinctSecrets, findSecrets } from '../secrets/find-secrets.ts'
import type { Secret } from '../secrets/secret.ts'
import { isCss, isHtml, isPython, isWorthReporting, roleOf } from './file-kinds.ts'
import { lintCss } from './linters/css.ts'
import { declaredGlobals } from './linters/globals.ts'
import { inlineScripts, lintHtml } from './linters/html.ts'
import { findInjections } from './linters/injection.ts'
import type { Problem, Replacement } from './problem.ts'
import { lintPython } from './python/lint.ts'
import { catalogue } from './rules/catalogue.ts'
import { safeFixes } from './safe-fixes.ts'

export interface FileAnalysis {
  findings: Finding[]
  /** By finding id. */
  replacements: Record<string, Replacement>
  /** The names that it makes global for other files. */
  globals: string[]
}

export const MAX_MESSAGE_LENGTH = 300

async function lint(path: string, text: string, scratch: string): Promise<Problem[]> {
  const role = roleOf(path)
  if (role === 'foreign') return []
  if (isPython(path)) return lintPython(path, text)
  if (role === 'test') return []
  if (isCss(path)) return lintCss(text, scratch)
  if (isHtml(path))
    return [...(await lintHtml(text)), ...findInjections('inline.js', inlineScripts(text) ?? '')]
  return isJavaScript(path) && role === 'source' ? findInjections(path, text) : []
}

const secretProblem = ({ start, end, kind, label }: Secret): Problem => ({
  rule: `secret/${kind}`,
  message: `${label} is written in this file.`,
  source: kind === 'token' ? 'secretlint' : 'countersign',
  start,
  end,
})

/** Hides the longest first, since one secret may hold another. */
export function hiderOf(secrets: Secret[], text: string): (shown: string) => string {
  const values = [...new Set(secrets.map(({ start, end }) => text.slice(start, end)))]
  values.sort((a, b) => b.length - a.length)
  return (shown) => values.reduce((rest, value) => rest.replaceAll(value, '•••'), shown)
}

function replacementsFor(path: string, text: string, problems: Problem[]): Map<Problem, Replacement | null> {
  const fixable = problems.filter(({ rule }) => rule in safeFixes)
  if (fixable.length === 0 || !isJavaScript(path)) return new Map()
  const tree = parseJavaScript(path, text)
  const around = ({ start, end }: Problem) =>
    tree.nodes.filter((node) => node.start <= start && end <= node.end).toReversed()
  return new Map(
    fixable.map((problem) => [
      problem,
      safeFixes[problem.rule]?.replace(around(problem), tree, text) ?? null,
    ]),
  )
}

/** Weighs and places what every linter says about one file. `fromOxlint` was found beforehand, for many files at once. */
export async function analyseFile(
  path: string,
  text: string,
  fromOxlint: Problem[],
  scratch: string,
): Promise<FileAnalysis> {
  const secrets = await findSecrets(text, path)
  const problems = [
    ...fromOxlint,
    // What crashed oxlint's parser would crash ours.
    ...(fromOxlint[0]?.rule === 'not-analysed' ? [] : await lint(path, text, scratch)),
    ...distinctSecrets(secrets).map(secretProblem),
  ]
  const globals = isJavaScript(path) || isHtml(path) ? declaredGlobals(text) : []
  const analysis: FileAnalysis = { findings: [], replacements: {}, globals }
  if (problems.length === 0) return analysis

  const hide = hiderOf(secrets, text)
  const [place, lines, role] = [lineIndex(text), text.split('\n'), roleOf(path)]
  const replacements = replacementsFor(path, text, problems)
  const occurrences = new Map<string, number>()
  for (const problem of problems.toSorted((a, b) => a.start - b.start)) {
    const rule = catalogue[problem.rule]
    if (!rule || !isWorthReporting(problem.rule, rule, role)) continue
    const [start, end] = [place(problem.start), place(Math.max(problem.end, problem.start + 1))]
    // An id is a hash of its line, against which a weak password could be guessed.
    const lineText = hide(lines[start.line - 1] ?? '').trim()
    const occurrence = occurrences.get(problem.rule + lineText) ?? 0
    occurrences.set(problem.rule + lineText, occurrence + 1)
    const id = findingId(path, problem.rule, lineText, occurrence)
    analysis.findings.push({
      id,
      path,
      ...start,
      endLine: end.line,
      endColumn: end.column,
      rule: problem.rule,
      category: rule.category,
      severity: rule.severity,
      message: hide(problem.message).slice(0, MAX_MESSAGE_LENGTH),
      why: rule.why,
      source: problem.source,
    })
    const replacement = role === 'test' ? null : (problem.fix ?? replacements.get(problem))
    if (replacement && hide(replacement.text) === replacement.text) analysis.replacements[id] = replacement
  }
  return analysis
}
