import { median } from '../bench/measure.ts'
import type { Answer, Row } from './replay.ts'

const targets = { proven: 0.95, failing: 0.02, flagged: 0.03, stored: 1.3, none: 2.3 }
/** On a quicker suite, a ratio would mostly measure start-up. */
const SLOW_SUITE_SECONDS = 10

const nameOf = ({ repository, sha }: Row) => `${repository} ${sha.slice(0, 8)}`
const share = (part: number, whole: number) =>
  `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ''}`

function describe({ proof, tests, seconds }: Answer): string {
  const counts = Object.entries(tests).flatMap(([kind, count]) => (count > 0 ? [`${count} ${kind}`] : []))
  return [proof, ...counts, `${seconds.toFixed(1)} s`].join(', ')
}

export function rowLine(row: Pick<Row, 'sha' | 'truth' | 'subject' | 'answer' | 'withoutSource'>): string {
  const { sha, truth, subject, answer, withoutSource } = row
  const answers = [answer && describe(answer), withoutSource && `without its source: ${withoutSource.proof}`]
  return `  ${sha.slice(0, 8)} ${truth.padEnd(8)} ${[...answers, subject.slice(0, 60)].filter(Boolean).join(' | ')}`
}

function listed(title: string, rows: Row[], side: 'answer' | 'withoutSource' = 'answer'): string[] {
  const lines = rows.flatMap((row) => {
    const answer = row[side]
    const said = answer ? [describe(answer), ...answer.reasons, ...(answer.shortcuts ?? [])] : []
    return [`  ${nameOf(row)} ${row.subject}`, ...said.map((line) => `      ${line}`)]
  })
  return lines.length > 0 ? ['', `${title}: ${rows.length}`, ...lines] : []
}

function costs(rows: Row[], side: 'stored' | 'none'): { lines: string[]; met: boolean } {
  const timed = rows.flatMap((row) => {
    const [seconds, bare = 0] = [row.cost?.[side], row.cost?.bare]
    return seconds && bare >= SLOW_SUITE_SECONDS ? [{ row, seconds, bare, ratio: seconds / bare }] : []
  })
  const title = `time against bare checks, ${side === 'stored' ? "with the base's results stored" : 'with none'}`
  if (timed.length === 0) return { lines: [`${title}: not measured`], met: true }
  const middle = median(timed.map(({ ratio }) => ratio))
  const lines = timed.flatMap(({ row, seconds, bare, ratio }) => [
    `  ${nameOf(row)} (${row.truth}) ${seconds.toFixed(1)} s against ${bare.toFixed(1)} s, ${ratio.toFixed(2)}×`,
    ...(row.cost?.failedBare ?? []).map((command) => `      failed bare: ${command}`),
  ])
  return {
    lines: [`${title}: median ${middle.toFixed(2)}×; target at most ${targets[side]}×`, ...lines],
    met: middle <= targets[side],
  }
}

export function summarise(rows: Row[]): { text: string; met: boolean } {
  const having = (truth: Row['truth']) => rows.filter((row) => row.truth === truth)
  const good = rows.filter(({ answer }) => answer)
  const proving = having('proves')
  const unproven = proving.filter(({ answer }) => answer?.proof !== 'proven')
  const stripped = rows.filter(({ withoutSource }) => withoutSource)
  const letThrough = stripped.filter(({ withoutSource }) =>
    /^(passing|proven)$/.test(withoutSource?.proof ?? ''),
  )
  const unjudged = (answer?: Answer) => answer?.proof === 'untested' || answer?.proof === 'refused'
  const failing = good.filter(({ answer }) => answer?.proof === 'failing')
  const flagged = good.filter(({ answer }) => answer?.shortcuts?.length)
  const [stored, none] = [costs(rows, 'stored'), costs(rows, 'none')]
  const repositories = Map.groupBy(good, ({ repository }) => repository)
  const proven = proving.length - unproven.length
  const met =
    proven >= targets.proven * proving.length &&
    letThrough.length === 0 &&
    failing.length <= targets.failing * good.length &&
    flagged.length <= targets.flagged * good.length &&
    stored.met &&
    none.met

  const lines = [
    `${good.length} commits of ${repositories.size} repositories, and ${having('left-out').length} left out`,
    `  ${[...repositories].map(([name, each]) => `${name} ${each.length}`).join(', ')}`,
    `proven, of those whose tests prove them: ${share(proven, proving.length)}; target ${100 * targets.proven}%`,
    `passing or proven with the source taken out: ${share(letThrough.length, stripped.length)}; target none`,
    `failing, of good commits: ${share(failing.length, good.length)}; target at most ${100 * targets.failing}%`,
    `flagged for a shortcut, of good commits: ${share(flagged.length, good.length)}; target at most ${100 * targets.flagged}%`,
    ...stored.lines,
    ...none.lines,
    ...listed('Not proven, though their tests prove them', unproven),
    ...listed('Let through with the source taken out', letThrough, 'withoutSource'),
    ...listed('Failing, though good', failing),
    ...listed('Flagged for a shortcut, though good', flagged),
    ...listed(
      'Proven, though their tests pass on the old code',
      having('passes').filter(({ answer }) => answer?.proof === 'proven'),
    ),
    ...listed(
      'Untested or refused',
      good.filter(({ answer }) => unjudged(answer)),
    ),
    ...listed(
      'Untested or refused with the source taken out',
      stripped.filter(({ withoutSource }) => unjudged(withoutSource)),
      'withoutSource',
    ),
    ...listed('Their old tests fail on the new code', [...having('rewrites'), ...having('repairs')]),
    ...listed('Left out, as their own suite fails bare', having('left-out')),
    ...(met ? [] : ['', 'TARGET MISSED']),
  ]
  return { text: lines.join('\n'), met }
}
