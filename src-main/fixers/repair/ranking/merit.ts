import type { ObservedTest } from '../testers/tester.ts'
import type { Behaviour } from './behaviour.ts'
import type { Candidate } from './candidates.ts'
import type { Control } from './controls.ts'

/** A candidate that mends a failing test and breaks none. */
export interface Fix {
  candidate: Candidate
  behaviour: Behaviour
  mended: ObservedTest[]
  /** The tests that run the edited code and still fail. */
  unmended: string[]
  /** The whole suite, with the edit. */
  after: ObservedTest[]
  /** A control that mends the same tests, and breaks none either. */
  blunt: Control | null
}

/** The least credibility, on the templates' scale, for a fix that… */
export const CREDIBILITY = {
  /** …mends every test that runs it. */
  whole: -3.5,
  /** …leaves some failing, which later fixes then mend. */
  withOthers: -1.5,
  /** …leaves some failing for good. The code itself must give such a bug away. */
  alone: 3,
}

const WHOLE_BONUS = 5
const BEHAVIOUR_RANGE = 3

/** The most that running a candidate can add to its score, which tells when the rest cannot win. */
export const MOST_GAINED = { whole: WHOLE_BONUS + BEHAVIOUR_RANGE, partial: WHOLE_BONUS / 2 }

/** A bug can make dead code run, so a true fix may switch some off. It then usually wakes more than that. */
const suspicion = ({ switchedOff, idleness }: Behaviour) => (switchedOff === 0 ? 0 : idleness < 0 ? 2 : 5)

export const credibilityOf = ({ candidate, behaviour }: Fix): number =>
  candidate.naturalness - suspicion(behaviour) - Math.min(1.5, 0.7 * Math.max(0, behaviour.idleness))

export const isBelievable = (fix: Fix): boolean =>
  credibilityOf(fix) >= (fix.unmended.length === 0 ? CREDIBILITY.whole : CREDIBILITY.withOthers)

export function meritOf({ candidate, behaviour, mended, unmended }: Fix): number {
  const share = mended.length / (mended.length + unmended.length)
  const mending = unmended.length === 0 ? WHOLE_BONUS : (WHOLE_BONUS / 2) * share
  return candidate.score + mending - suspicion(behaviour) - 0.3 * behaviour.drift
}

/** Idleness only compares rivals, since a failing suite leaves code idle that any fix wakes. */
export function isBetter(fix: Fix, rival: Fix): boolean {
  const idler = 0.8 * (fix.behaviour.idleness - rival.behaviour.idleness)
  return meritOf(fix) - meritOf(rival) > Math.max(-BEHAVIOUR_RANGE, Math.min(BEHAVIOUR_RANGE, idler))
}

/** `isBetter` is not an order, so each place goes to the best of those that are left. */
export function bestFirst(fixes: readonly Fix[]): Fix[] {
  if (fixes.length === 0) return []
  const best = fixes.reduce((leader, fix) => (isBetter(fix, leader) ? fix : leader))
  return [best, ...bestFirst(fixes.filter((fix) => fix !== best))]
}
