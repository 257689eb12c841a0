import type { Verdict } from '../../src-main/core/evidence.ts'
import type { StrykerMutant } from './stryker.ts'
import type { Cost } from './timed.ts'

export interface Row {
  repository: string
  sha: string
  stryker: { cost: Cost; mutants: StrykerMutant[] }
  /** `cost` is from the verdict to the end, and `whole` has the proof in it too. */
  ours: { cost: Cost; whole: Cost } & Pick<Verdict, 'proof' | 'mutants' | 'coverage'>
}

/** Stryker's survivors, by how closely ours name each. */
function matches({ stryker, ours }: Row) {
  return Object.groupBy(
    stryker.mutants.filter(({ status }) => status === 'Survived'),
    ({ path, from, to, start, end }) => {
      const own = ours.mutants?.survived.filter((each) => each.path === path) ?? []
      if (own.some(({ edit }) => edit && edit.start < end && start < edit.end)) return 'code'
      const isOnLine =
        own.some(({ line }) => from <= line && line <= to) ||
        ours.coverage?.notRun.some((range) => range.path === path && range.from <= to && from <= range.to)
      return isOnLine ? 'line' : 'missed'
    },
  )
}

export function summarise(name: string, rows: readonly Row[]): string {
  const sum = (amountOf: (row: Row) => number | undefined) =>
    rows.reduce((total, row) => total + (amountOf(row) ?? 0), 0)
  const matched = (how: keyof ReturnType<typeof matches>) => sum((row) => matches(row)[how]?.length)
  const times = (['wall', 'cpu'] as const).map((clock) => {
    const [theirs, ours] = [sum(({ stryker }) => stryker.cost[clock]), sum((row) => row.ours.cost[clock])]
    const whole = sum((row) => row.ours.whole[clock])
    return `${clock} ${ours.toFixed(1)} s to ${theirs.toFixed(1)} s (${(ours / theirs).toFixed(2)}; ${whole.toFixed(1)} s with the proof)`
  })
  return [
    `${name}: of Stryker's ${matched('code') + matched('line') + matched('missed')} survivors in ${sum(({ stryker }) => stryker.mutants.length)} mutants, we report ${matched('code')} in the same code and ${matched('line')} more on the same line`,
    `  ours: ${sum(({ ours }) => ours.mutants?.survived.length)} survived of ${sum(({ ours }) => ours.mutants?.tried)} tried, ${sum(({ ours }) => ours.mutants?.untried)} untried`,
    `  ${times.join(', ')}`,
  ].join('\n')
}

const short = (code: string) => code.replace(/\s+/g, ' ').slice(0, 70)

export const missedLines = (row: Row): string[] =>
  (matches(row).missed ?? []).map(
    ({ path, from, original, replacement }) =>
      `  missed ${path}:${from}  ${short(original)} → ${short(replacement)}`,
  )
