import type { Change } from '../core/change.ts'
import { findingId } from '../core/finding-id.ts'
import type { Finding } from '../core/finding.ts'
import { type WeakSpot, type WeakSpotKind, weakSpots } from '../core/strength.ts'
import { version } from '../core/version.ts'
import { toSarif } from './sarif.ts'

const rules: Record<WeakSpotKind, Pick<Finding, 'severity' | 'why'>> = {
  shortcut: { severity: 'high', why: 'This line gets past the checks without doing the work.' },
  culprit: { severity: 'high', why: 'This hunk is among the fewest that make the checks fail.' },
  'not-run': { severity: 'medium', why: 'No passing test runs these changed lines.' },
  unnoticed: { severity: 'medium', why: 'A small fault in this changed line fails no test.' },
  unmeasured: {
    severity: 'low',
    why: 'It is not known whether any test runs the changed lines of this file.',
  },
}

function findingOf({ kind, path, lines, detail }: WeakSpot, occurrence: number): Finding {
  const rule = `proof/${kind}`
  const { from = 1, to = from } = lines ?? {}
  return {
    ...rules[kind],
    id: findingId(path, rule, detail, occurrence),
    path,
    line: from,
    column: 1,
    // The end is exclusive, so this takes in all of the last line.
    endLine: to + 1,
    endColumn: 1,
    rule,
    category: 'quality',
    message: detail || rules[kind].why,
    source: 'Countersign',
  }
}

/** What a change's tests did not see, line by line. `folder` is as for `toSarif`. */
export function sarifOfChange({ evidence }: Pick<Change, 'evidence'>, folder = ''): string {
  const spots = evidence ? weakSpots(evidence.verdict) : []
  const alike = Map.groupBy(spots, ({ kind, path, detail }) => JSON.stringify([kind, path, detail]))
  const findings = [...alike.values()].flatMap((group) => group.map(findingOf))
  return `${JSON.stringify(toSarif(findings, version, folder), null, 2)}\n`
}
