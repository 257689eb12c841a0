import { bug, quality, type RuleTable, security } from './rule.ts'

const leaks =
  'Anyone who can read the code or its history can use it. Replace it, and read the new one from the environment.'

export const ownRules = {
  'syntax-error': bug('high', "The file can't be parsed, so it fails as a whole or from this point on."),
  'not-analysed': quality(
    'low',
    'Its bugs are not listed. Very deep nesting, as in generated code, is the usual cause.',
  ),
  'unescaped-html': security(
    'high',
    'Markup in the data becomes part of the page, scripts included (cross-site scripting). Set text, or escape it first.',
  ),
  'sql-injection': security('high', 'A quote in the data changes the query. Pass values as parameters.'),
  'shell-injection': security(
    'high',
    'A semicolon or $(…) in the data runs another command. Pass the arguments as a list, with no shell.',
  ),
  'code-from-data': security(
    'medium',
    'Whoever controls the string runs code with all the rights of this program.',
  ),
  'tls-unverified': security(
    'medium',
    'Without certificate checks, anyone on the network path can read and change the traffic.',
  ),
  'secret/token': security('critical', leaks),
  'secret/private-key': security('critical', leaks),
  'secret/url-password': security('high', leaks),
  'secret/assigned': security('high', leaks),
} satisfies RuleTable
