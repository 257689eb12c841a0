import { ownRules } from './own-rules.ts'
import { oxlintRules } from './oxlint-rules.ts'
import { ruffRules } from './ruff-rules.ts'
import type { RuleTable } from './rule.ts'
import { cssRules, htmlRules } from './web-rules.ts'

const prefixed = (prefix: string, table: RuleTable) =>
  Object.fromEntries(Object.entries(table).map(([name, rule]) => [`${prefix}/${name}`, rule]))

/** Every rule, by the name that its findings carry. */
export const catalogue: RuleTable = {
  ...oxlintRules,
  ...prefixed('html', htmlRules),
  ...prefixed('css', cssRules),
  ...prefixed('ruff', ruffRules),
  ...ownRules,
}
