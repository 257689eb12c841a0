import type { Attempt } from './attempt.ts'

const figures: [label: string, of: (attempt: Attempt) => number | boolean][] = [
  ['Cases', () => 1],
  ['Bugs fixed', ({ fixed }) => fixed],
  ['False successes', ({ falseSuccess }) => falseSuccess],
  ['Model requests', ({ turns }) => turns],
  ['Tokens in', ({ inputTokens }) => inputTokens],
  ['Tokens out', ({ outputTokens }) => outputTokens],
]

/** A table of totals, over the cases that every agent among these has tried. */
export function summary(attempts: readonly Attempt[]): string {
  const sides = [...Map.groupBy(attempts, ({ agent }) => agent)].sort(([a], [b]) => a.localeCompare(b))
  const isShared = ({ id }: Attempt) => sides.every(([, tried]) => tried.some((other) => other.id === id))
  const rows = figures.map(([label, of]) => [
    label,
    ...sides.map(([, tried]) =>
      tried
        .filter(isShared)
        .reduce((total, attempt) => total + Number(of(attempt)), 0)
        .toLocaleString('en-US'),
    ),
  ])
  const header = ['', ...sides.map(([agent]) => agent)]
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
