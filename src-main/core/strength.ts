// What the tests did not see, worded once for every door.
import { describeDifference } from './behaviour.ts'
import { type Difference, type LineRange, lostTests, type Survivor, type Verdict } from './evidence.ts'
import { describeFault } from './faults.ts'
import { count, firstFew } from './words.ts'

const labels = {
  shortcut: 'Shortcut',
  culprit: 'Broken by',
  'not-run': 'Not run',
  unnoticed: 'Unnoticed',
  unmeasured: 'Unmeasured',
} as const

export type WeakSpotKind = keyof typeof labels

export interface WeakSpot {
  kind: WeakSpotKind
  path: string
  /** null when it is about the whole file. */
  lines: Omit<LineRange, 'path'> | null
  /** Empty where the label says it all. */
  detail: string
}

export interface WeakSpotGroup {
  kind: WeakSpotKind
  label: string
  spots: WeakSpot[]
}

const LONGEST_QUOTE = 60

function quoted(code: string): string {
  const flat = code.replaceAll(/\s+/g, ' ').trim()
  const short = flat.length > LONGEST_QUOTE ? `${flat.slice(0, LONGEST_QUOTE - 1).toWellFormed()}…` : flat
  return short.includes('"') ? `'${short}'` : `"${short}"`
}

export function describeSurvivor({ original, replacement }: Survivor): string {
  if (!original.trim()) return `${quoted(replacement)} could be put back, and no test would fail`
  const fault = replacement.trim() ? `could be ${quoted(replacement)}` : 'could be left out'
  return `${quoted(original)} ${fault}, and no test would fail`
}

export function placeText({ path, lines }: Pick<WeakSpot, 'path' | 'lines'>): string {
  if (!lines) return path
  return `${path}:${lines.from}${lines.to > lines.from ? `-${lines.to}` : ''}`
}

export const rangeText = ({ path, ...lines }: LineRange): string => placeText({ path, lines })

export const spotText = (spot: WeakSpot): string => `${placeText(spot)}  ${spot.detail}`.trim()

export function weakSpots({ shortcuts, culprit, coverage, mutants, unmeasured }: Verdict): WeakSpot[] {
  const onLine = (kind: WeakSpotKind, path: string, line: number, detail: string): WeakSpot => ({
    kind,
    path,
    lines: { from: line, to: line },
    detail,
  })
  const onRanges = (kind: WeakSpotKind, ranges: LineRange[] = []) =>
    ranges.map(({ path, from, to }): WeakSpot => ({ kind, path, lines: { from, to }, detail: '' }))
  return [
    ...shortcuts.map(({ path, line, reason }) => onLine('shortcut', path, line, reason)),
    ...onRanges('culprit', culprit?.hunks),
    ...onRanges('not-run', coverage?.notRun),
    ...(mutants?.survived ?? []).map((mutant) =>
      onLine('unnoticed', mutant.path, mutant.line, describeSurvivor(mutant)),
    ),
    ...unmeasured.map(({ path, reason }): WeakSpot => ({
      kind: 'unmeasured',
      path,
      lines: null,
      detail: reason,
    })),
  ]
}

/** What most needs a reader comes first. No group is empty. */
export const strengthLines = (verdict: Verdict): WeakSpotGroup[] =>
  [...Map.groupBy(weakSpots(verdict), ({ kind }) => kind)].map(([kind, spots]) => ({
    kind,
    label: labels[kind],
    spots,
  }))

/** null where there is nothing to measure, or no test ran at all. */
export function coverageSentence({ coverage, proof }: Verdict): string | null {
  if (!coverage) return proof === 'proven' || proof === 'passing' ? 'Coverage was not measured.' : null
  const { changed, run } = coverage
  if (changed === 0) return null
  const lines = count(changed, 'changed line')
  if (run === changed) return `Passing tests run ${changed === 1 ? 'the changed line' : `all ${lines}`}.`
  return `Passing tests run ${run.toLocaleString('en-US')} of ${lines}.`
}

const endOf = ({ stopped }: { stopped?: boolean | undefined }) =>
  stopped ? 'It was stopped' : 'The time ran out'

export function mutantsSentence({ mutants }: Verdict): string | null {
  if (!mutants || mutants.tried + mutants.untried === 0) return null
  const { tried, caught, untried } = mutants
  if (tried === 0) return `${endOf(mutants)} before any of ${count(untried, 'mutant')} was tried.`
  const rest = untried > 0 ? ` ${endOf(mutants)} with ${untried.toLocaleString('en-US')} untried.` : ''
  return `Tests caught ${caught} of ${count(tried, 'mutant')}.${rest}`
}

export function culpritSentence({ culprit }: Verdict): string | null {
  if (!culprit) return null
  const { hunks, of, smallest } = culprit
  const enough = `${hunks.length} of its ${of} hunks ${hunks.length === 1 ? 'is' : 'are'} enough to make it fail.`
  return smallest ? enough : `${enough} ${endOf(culprit)} before the search had ended.`
}

/** The figures behind the weak spots. */
export const strengthSentences = (verdict: Verdict): string[] =>
  [culpritSentence(verdict), coverageSentence(verdict), mutantsSentence(verdict)].filter(
    (sentence) => sentence !== null,
  )

export const describeMissed = (missed: readonly string[]): string =>
  `It does not fix ${missed.length === 1 ? 'the failing test' : 'the failing tests'} of the code that it changes: ${firstFew(missed)}.`

const MOST_IN_FEEDBACK = 10

function instruction(text: string, items: readonly string[]): string[] {
  if (items.length === 0) return []
  const rest = items.length - MOST_IN_FEEDBACK
  const shown = [...items.slice(0, MOST_IN_FEEDBACK), ...(rest > 0 ? [`and ${rest} more`] : [])]
  return [[text, ...shown.map((item) => `- ${item}`)].join('\n')]
}

const spotsOf = (verdict: Verdict, wanted: WeakSpotKind) =>
  weakSpots(verdict).flatMap((spot) => (spot.kind === wanted ? [spotText(spot)] : []))

const fails = (outcome: string) => /^(throws|rejects with|hangs|crashes)\b/.test(outcome)

/** Other differences only inform, since changing behaviour is what most changes are for. */
const isNewFailure = ({ tested, before, after }: Difference) => !tested && fails(after) && !fails(before)

/** What an author can do about edits that pass and show too little, or null. */
export function weaknessFeedback(verdict: Verdict): string | null {
  const parts = [
    ...instruction(
      'These pass the checks without doing the work. Fix the cause:',
      spotsOf(verdict, 'shortcut'),
    ),
    ...instruction(
      'No passing test runs these changed lines. Add a test that does, or take them out:',
      spotsOf(verdict, 'not-run'),
    ),
    ...instruction('No test notices these faults. Add a test that would:', spotsOf(verdict, 'unnoticed')),
    ...instruction(
      'These calls worked before and fail now, and no test makes them. Fix the code, or add a test if that is meant:',
      verdict.behaviour?.differences.filter(isNewFailure).map(describeDifference) ?? [],
    ),
  ]
  return parts.join('\n\n') || null
}

/** An agent's next instruction, or null when the verdict asks nothing of it. */
export function feedbackFor(verdict: Verdict): string | null {
  const parts = [
    ...instruction('These tests fail now, and did not before. Fix the code:', verdict.regressed),
    ...instruction('These tests are gone or newly skipped. Bring them back:', lostTests(verdict)),
    ...instruction('Correct these:', verdict.faults.map(describeFault)),
    ...instruction('These lines are enough to make it fail:', spotsOf(verdict, 'culprit')),
    ...instruction('These tests of the code that you changed still fail:', verdict.missed),
    ...instruction(
      'These existing tests were rewritten. Restore them, unless the task is to change what they pin:',
      verdict.rewritten,
    ),
    verdict.proof === 'failing' ? null : weaknessFeedback(verdict),
  ]
  return parts.filter(Boolean).join('\n\n') || null
}
