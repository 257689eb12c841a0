import { type Finding, type Severity, worstFirst } from '../core/finding.ts'

const levels: Record<Severity, string> = { low: 'note', medium: 'warning', high: 'error', critical: 'error' }

/** GitHub ranks security alerts by this score, in bands that start at 0.1, 4, 7 and 9. */
const securityScores: Record<Severity, string> = { low: '2.0', medium: '5.5', high: '8.0', critical: '9.5' }

/** GitHub's limits. */
const MAX_RESULTS = 25_000
const MAX_DESCRIPTION_LENGTH = 1024

function ruleOf({ rule, category, severity, why, message }: Finding) {
  const text = why || message || rule
  return {
    id: rule,
    shortDescription: { text: rule },
    fullDescription: { text: text.slice(0, MAX_DESCRIPTION_LENGTH) },
    help: { text },
    defaultConfiguration: { level: levels[severity] },
    properties: {
      tags: [category],
      ...(category === 'security' && { 'security-severity': securityScores[severity] }),
    },
  }
}

function resultOf(finding: Finding, ruleIndex: number, folder: string) {
  const { id, rule, path, severity, category, source, unconfirmed } = finding
  const message = unconfirmed ? `Unconfirmed: ${finding.message}` : finding.message
  const startLine = Math.max(1, finding.line)
  const startColumn = Math.max(1, finding.column)
  const endLine = Math.max(startLine, finding.endLine)
  const endColumn = Math.max(endLine === startLine ? startColumn : 1, finding.endColumn)
  const uri = (folder + path).toWellFormed().split('/').map(encodeURIComponent).join('/')
  return {
    ruleId: rule,
    ruleIndex,
    level: levels[severity],
    // Square brackets would make a link.
    message: { text: (message || rule).replace(/[[\]]/g, '\\$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
          region: { startLine, startColumn, endLine, endColumn },
        },
      },
    ],
    partialFingerprints: { 'countersign/v1': id },
    properties: { category, severity, source, ...(unconfirmed && { unconfirmed }) },
  }
}

/**
 * SARIF 2.1.0, as GitHub code scanning takes it. That ignores suppressions, so dismissed findings are left out.
 * It takes paths from the top of the repository: `folder` is the project's place there, with its last slash.
 */
export function toSarif(findings: readonly Finding[], toolVersion: string, folder = '') {
  const reported = findings
    .filter(({ dismissed }) => !dismissed)
    .toSorted(worstFirst)
    .slice(0, MAX_RESULTS)
  const firstOfRule = [...Map.groupBy(reported, ({ rule }) => rule).values()].flatMap((group) =>
    group.slice(0, 1),
  )
  const indexes = new Map(firstOfRule.map(({ rule }, index) => [rule, index]))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Countersign', version: toolVersion, rules: firstOfRule.map(ruleOf) } },
        columnKind: 'utf16CodeUnits',
        results: reported.map((finding) => resultOf(finding, indexes.get(finding.rule) ?? -1, folder)),
      },
    ],
  }
}
