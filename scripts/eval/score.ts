export interface Calls {
  made: number
  wellFormed: number
}

interface Attempt {
  /** The whole suite passes. */
  fixed: boolean
  tokens: number
  seconds: number
}

export interface CaseResult {
  id: string
  countersign: Attempt & { sameAsRealFix: boolean; falseProof: boolean; calls: Calls }
  plain: Attempt
}

export interface PlanResult {
  id: string
  valid: boolean
  /** It names the file that the task is about. */
  onTarget: boolean
}

export interface Results {
  cases: CaseResult[]
  plans: PlanResult[]
}

const sum = (values: (number | boolean)[]) =>
  values.reduce<number>((total, value) => total + Number(value), 0)

const totalsOf = (attempts: Attempt[]) => ({
  fixed: sum(attempts.map(({ fixed }) => fixed)),
  tokens: sum(attempts.map(({ tokens }) => tokens)),
  seconds: sum(attempts.map(({ seconds }) => seconds)),
})

function score({ cases, plans }: Results) {
  const ours = cases.map(({ countersign }) => countersign)
  return {
    ...totalsOf(ours),
    sameAsRealFix: sum(ours.map(({ sameAsRealFix }) => sameAsRealFix)),
    falseProofs: sum(ours.map(({ falseProof }) => falseProof)),
    calls: sum(ours.map(({ calls }) => calls.made)),
    wellFormed: sum(ours.map(({ calls }) => calls.wellFormed)),
    validPlans: sum(plans.map(({ valid }) => valid)),
    plansOnTarget: sum(plans.map(({ onTarget }) => onTarget)),
    cases: cases.length,
    plans: plans.length,
    plain: totalsOf(cases.map(({ plain }) => plain)),
  }
}

/** Runs are bounded by time, so two of them are compared only on what both got to. */
function shared(results: Results, other: Results): Results {
  const inBoth = <T extends { id: string }>(mine: T[], theirs: T[]) =>
    mine.filter(({ id }) => theirs.some((entry) => entry.id === id))
  return { cases: inBoth(results.cases, other.cases), plans: inBoth(results.plans, other.plans) }
}

/** Models are sampled, so a count may be lower by one, or by a tenth, through chance alone. */
const fell = (now: number, before: number) =>
  now < before - Math.max(1, before / 10) || (now === 0 && before > 0)

export function regressions(results: Results, stored: Results | undefined): string[] {
  const all = score(results)
  const found = [
    all.cases === 0 && 'No case ran.',
    all.falseProofs > 0 && `False proofs: ${all.falseProofs}.`,
    all.fixed < all.plain.fixed && `One plain prompt fixed more: ${all.plain.fixed} against ${all.fixed}.`,
  ]
  if (stored) {
    const [now, before] = [score(shared(results, stored)), score(shared(stored, results))]
    found.push(
      fell(now.fixed, before.fixed) && `Bugs fixed fell from ${before.fixed} to ${now.fixed}.`,
      fell(now.validPlans, before.validPlans) &&
        `Valid plans fell from ${before.validPlans} to ${now.validPlans}.`,
      now.wellFormed / now.calls < before.wellFormed / before.calls - 0.1 &&
        'The share of well-formed calls fell.',
      now.tokens > before.tokens * 2 && 'Tokens more than doubled.',
    )
  }
  return found.filter((entry) => entry !== false)
}

type Score = ReturnType<typeof score>
type Cell = (scored: Score) => string | number

const thousands = (amount: number) => amount.toLocaleString('en-US')

/** The plain prompt has a figure in only some rows. */
const rows: [label: string, countersign: Cell, plain?: Cell][] = [
  ['Bugs fixed', (s) => `${s.fixed} of ${s.cases}`, (s) => `${s.plain.fixed} of ${s.cases}`],
  ['Same as the real fix', (s) => s.sameAsRealFix],
  ['False proofs', (s) => s.falseProofs],
  ['Well-formed calls', (s) => `${s.wellFormed} of ${s.calls}`],
  ['Valid plans', (s) => `${s.validPlans} of ${s.plans}`],
  ['Plans naming the right file', (s) => `${s.plansOnTarget} of ${s.plans}`],
  ['Tokens', (s) => thousands(s.tokens), (s) => thousands(s.plain.tokens)],
  ['Seconds', (s) => s.seconds, (s) => s.plain.seconds],
]

export function table(results: Results, stored: Results | undefined): string {
  const now = score(results)
  const baselines = stored ? [score(shared(stored, results))] : []
  const header = ['', 'Countersign', 'One plain prompt', ...baselines.map(() => 'Stored baseline')]
  const body = rows.map(([label, cell, plain]) => [
    label,
    cell(now),
    plain?.(now) ?? '',
    ...baselines.map(cell),
  ])
  const line = (cells: (string | number)[]) => `| ${cells.join(' | ')} |`
  return [line(header), `|${'---|'.repeat(header.length)}`, ...body.map(line)].join('\n')
}
