import type { Category, Severity } from '../../core/finding.ts'

export interface Rule {
  category: Category
  severity: Severity
  why: string
  /** Passed to the linter. */
  options?: object
}

export type RuleTable = Record<string, Rule>

const ruleOf =
  (category: Category) =>
  (severity: Severity, why: string, options?: object): Rule => ({ category, severity, why, options })

export const bug = ruleOf('bug')
export const security = ruleOf('security')
export const quality = ruleOf('quality')
