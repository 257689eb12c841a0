import { lostTests, type TestRewrite, type Verdict } from '../../core/evidence.ts'
import { failingTests } from '../../core/test-groups.ts'
import { indent, paint, plain, type Style } from './terminal.ts'

/** A label, and the lines that go beside it. */
export type Row = [label: string, style: Style, lines: string[]]

const LABEL_WIDTH = 11

export const rowsText = (rows: Row[]): string[] =>
  rows.flatMap(([label, style, lines]) =>
    lines
      .flatMap((line) => line.split('\n'))
      .map((line, index) =>
        ((index === 0 ? paint(style, label.padEnd(LABEL_WIDTH)) : ' '.repeat(LABEL_WIDTH)) + line).trimEnd(),
      ),
  )

const lineStyles: Record<string, Style> = { '+': 'green', '-': 'red' }

export const diffLine = (line: string): string =>
  paint(lineStyles[line.charAt(0)] ?? 'dim', line.replace(/\r$/, ''))

export function firstOf<T>(items: readonly T[], shown: number, text: (item: T) => string): string[] {
  const rest = items.length - shown
  return [...items.slice(0, shown).map(text), ...(rest > 0 ? [paint('dim', `and ${rest} more`)] : [])]
}

const rewriteReasons: Record<TestRewrite['why'], string> = {
  'old-form-fails': 'its old form fails on the new code',
  'expectation-changed': 'it lost or changed an expectation',
}

export interface CaseDetail {
  tests: number
  diffLines: number
  /** What a failing test said, ready to go under its name. */
  failureOf?: (test: string) => string | undefined
}

/** What became of each test that the change touches. A kind with no test has no lines. */
export function caseRows(verdict: Verdict, { tests, diffLines, failureOf }: CaseDetail): Row[] {
  const [fixed, added] = [new Set(verdict.fixed), new Set(verdict.added)]
  const named = (ids: string[], text: (id: string) => string = plain) => firstOf(ids, tests, text)
  const failing = (id: string) => [plain(id), indent(failureOf?.(id) ?? '')].filter(Boolean).join('\n')
  const addition = (id: string) =>
    plain(id) + (fixed.has(id) ? paint('green', ' (fails without this change)') : '')
  function rewritten(id: string): string {
    const rewrite = verdict.rewrites.find(({ test }) => test === id)
    if (!rewrite) return plain(id)
    const diff = firstOf(rewrite.diff.split('\n').filter(Boolean), diffLines, diffLine).map(indent)
    return [plain(id) + paint('dim', ` (${rewriteReasons[rewrite.why]})`), ...diff].join('\n')
  }
  const { broken, addedFailing } = failingTests(verdict)
  return [
    ['Regressed', 'red', named(broken, failing)],
    ['New, fails', 'red', named(addedFailing, failing)],
    ['Vanished', 'red', named(lostTests(verdict))],
    ['Fixed', 'green', named(verdict.fixed.filter((id) => !added.has(id)))],
    [
      'Added',
      'green',
      named(
        verdict.added
          .filter((id) => !addedFailing.includes(id))
          .toSorted((a, b) => Number(fixed.has(b)) - Number(fixed.has(a))),
        addition,
      ),
    ],
    ['Rewritten', 'yellow', named(verdict.rewritten, rewritten)],
    [
      'Retired',
      'yellow',
      named(verdict.retired, (id) => plain(id) + paint('dim', ' (with the code that it tested)')),
    ],
    ['Moved', 'dim', firstOf(verdict.moved, tests, ({ from, to }) => plain(`${from} → ${to}`))],
  ]
}
