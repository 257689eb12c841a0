import { stripVTControlCharacters } from 'node:util'
import type { Change } from '../../../core/change.ts'
import type { CheckResult } from '../../../core/check.ts'
import type { Proof } from '../../../core/evidence.ts'
import { count } from '../../../core/words.ts'
import type { Row as TerminalRow } from '../../cli/case-text.ts'
import { proofRows } from '../../cli/verdict-text.ts'
import type { Row, Tone, Verdict } from '../contract.ts'
import { behaviourRows } from './behaviour.ts'

const MOST_IN_ROW = 50

const headings: Record<Proof, [string, Tone]> = {
  proven: ['Proven', 'good'],
  passing: ['Passing', 'neutral'],
  untested: ['Untested', 'warning'],
  failing: ['Failing', 'bad'],
}

const tones: Record<string, Tone> = { green: 'good', yellow: 'warning', red: 'bad' }

function weaknesses({ evidence }: Change): string[] {
  if (!evidence) return []
  const { regressed, shortcuts, rewritten, coverage, mutants } = evidence.verdict
  const figures: [number, string, string][] = [
    [regressed.length, 'test regressed', 'tests regressed'],
    [shortcuts.length, 'shortcut', 'shortcuts'],
    [rewritten.length, 'test rewritten', 'tests rewritten'],
    [coverage ? coverage.changed - coverage.run : 0, 'line not run', 'lines not run'],
    [mutants?.survived.length ?? 0, 'mutant unnoticed', 'mutants unnoticed'],
  ]
  return figures.filter(([amount]) => amount > 0).map((figure) => count(...figure))
}

/** A line that begins with one of the change's files leads to it, as in a terminal. */
function placeOf(text: string, { files }: Change): Pick<Row, 'path' | 'line'> {
  const path = files.find((file) => text.startsWith(`${file.path}:`))?.path
  const line = path && /^:(\d+)/.exec(text.slice(path.length))?.[1]
  return line ? { path, line: Number(line) } : {}
}

function rowOf([label, style, entries]: TerminalRow, change: Change): Row[] {
  const tone = tones[String(style)] ?? 'neutral'
  const rows = entries.map((entry): Row => {
    const [text = '', ...details] = stripVTControlCharacters(entry).split('\n')
    const children = details.map((detail): Row => ({ label: '', text: detail.trim(), tone: 'neutral' }))
    return { label: '', text, tone, ...placeOf(text, change), ...(children.length > 0 && { children }) }
  })
  const [first, ...others] = rows
  if (!first) return []
  if (others.length === 0) return [{ ...first, label }]
  return [{ label, text: `${first.text}, and more`, tone, children: rows }]
}

/** Behaviour has rows of its own here, which lead to their functions. */
const withoutBehaviour = ({ evidence, ...change }: Change): Change => ({
  ...change,
  evidence: evidence && { ...evidence, verdict: { ...evidence.verdict, behaviour: null } },
})

/** The terminal's own rows, so that the two never say different things. */
export function verdictView(change: Change, checks: CheckResult[]): Verdict {
  const [word, tone] = headings[change.proof]
  const weak = weaknesses(change)
  return {
    proof: change.proof,
    headline: [word, ...weak.slice(0, 2)].join(', '),
    tone: weak.length > 0 && tone !== 'bad' ? 'warning' : tone,
    rows: [
      ...proofRows(withoutBehaviour(change), checks, MOST_IN_ROW).flatMap((row) => rowOf(row, change)),
      ...(change.evidence ? behaviourRows(change.evidence.verdict) : []),
    ],
  }
}
