// Several tools see the same fault, each under a rule of its own.
import type { Finding } from '../../core/finding.ts'
import { builtInName } from './recognise.ts'

type Reported = Pick<Finding, 'path' | 'line' | 'column' | 'rule' | 'message' | 'source' | 'category'>

const undefinedName =
  /^(no-undef|(ruff|flake8)\/F821|tsc\/TS2(304|552|58\d|59\d)|mypy\/name-defined|pyright\/reportUndefinedVariable)$/

/** Each row is one fault, when its rules meet on a line. */
const alike = [
  'no-const-assign tsc/TS2588',
  'no-import-assign tsc/TS2632',
  'no-dupe-keys tsc/TS1117',
  'no-dupe-class-members tsc/TS2393',
  'no-unreachable tsc/TS7027',
  'no-fallthrough tsc/TS7029',
  'use-isnan tsc/TS2845',
  'valid-typeof tsc/TS2367',
  'no-this-before-super tsc/TS17009',
  'constructor-super tsc/TS2377',
  'no-constant-binary-expression tsc/TS2839 tsc/TS2869 tsc/TS2871',
  'no-unused-vars tsc/TS6133 tsc/TS6196',
  'code-from-data no-new-func',
  'ruff/F811 mypy/no-redef pyright/reportRedeclaration',
  'ruff/F823 mypy/used-before-def pyright/reportUnboundVariable',
  'ruff/F822 pyright/reportUnsupportedDunderAll',
  'ruff/F631 pyright/reportAssertAlwaysTrue',
  'ruff/F401 pyright/reportUnusedImport',
  'ruff/F841 pyright/reportUnusedVariable',
  'ruff/W605 pyright/reportInvalidStringEscapeSequence',
  'ruff/B015 pyright/reportUnusedExpression',
  'ruff/F901 ruff/B016 mypy/misc pyright/reportGeneralTypeIssues',
  'ruff/F507 ruff/F524 ruff/F505 ruff/F523 ruff/F522 mypy/str-format',
].map((row) => row.split(' '))

/** Two findings of different tools are one problem if they share a key. */
function keysOf({ path, line, column, rule, message, category }: Reported): string[] {
  const name = builtInName(rule).replace('flake8/', 'ruff/')
  if (name === 'syntax-error') return [`${path} syntax`]
  if (undefinedName.test(name)) return [`${path} undefined ${/['"`](.+?)['"`]/.exec(message)?.[1]}`]
  const fault = alike.find((rules) => rules.includes(name))?.[0] ?? name
  // go vet names no rule, and points at another part of a statement than staticcheck does.
  const spot = path.endsWith('.go') ? '' : column
  return [`${path}:${line} ${fault}`, ...(category === 'bug' ? [`${path}:${line}:${spot}`] : [])]
}

/** The reports that neither `known` nor an earlier one of them has made. */
export function unreported<Report extends Reported>(reports: Report[], known: readonly Reported[]): Report[] {
  const sources = new Map<string, string>()
  // The project's ruff and the built-in one have the same name.
  for (const key of known.flatMap(keysOf)) sources.set(key, 'built in')
  const said = new Set<string>()
  return reports.filter((report) => {
    const { path, line, column, rule, message, source } = report
    const keys = keysOf(report)
    const isOncePerFile = !keys[0]!.startsWith(`${path}:`)
    const exactly = JSON.stringify([path, line, column, rule, message])
    const isTaken = (key: string) => sources.has(key) && (isOncePerFile || sources.get(key) !== source)
    if (said.has(exactly) || keys.some(isTaken)) return false
    said.add(exactly)
    for (const key of keys) sources.set(key, source)
    return true
  })
}
