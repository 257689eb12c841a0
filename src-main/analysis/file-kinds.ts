import { isTestFile } from '../runners/test-files.ts'
import type { Rule } from './rules/rule.ts'

export const isHtml = (path: string): boolean => /\.html?$/i.test(path)
export const isCss = (path: string): boolean => /\.css$/i.test(path)
export const isPython = (path: string): boolean => /\.pyw?$/.test(path)
/** oxlint also reads the scripts of single-file components. */
export const isLintedScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path)

export type FileRole = 'source' | 'example' | 'test' | 'foreign'

const foreignFolder =
  /(^|\/)(vendors?|vendored|third[-_]?party|bower_components|_*(fixtures?|snapshots)_*|testdata)\//i
const exampleFolder =
  /(^|\/)(examples?|samples?|docs?|bench(marks?)?|perf)\/|(^|\/)(example|bench(mark)?)s?\.\w+$|\.(stories|bench|md)(\.\w+)?$/i

export function roleOf(path: string): FileRole {
  if (foreignFolder.test(path)) return 'foreign'
  if (isTestFile(path)) return 'test'
  return exampleFolder.test(path) ? 'example' : 'source'
}

/** Tests do odd things on purpose, examples cut corners, and other people's code is not the project's to fix. */
export function isWorthReporting(name: string, rule: Rule, role: FileRole): boolean {
  if (role === 'source' || name === 'secret/token') return true
  if (role === 'example')
    return name === 'secret/private-key' || (rule.category === 'bug' && rule.severity === 'high')
  return role === 'test' && ['syntax-error', 'no-undef', 'ruff/F821', 'ruff/F631', 'ruff/F811'].includes(name)
}
