// A green suite is no evidence by itself: of thousands of edits, some pass by chance. This weighs the rest.
import { count } from '../../../core/words.ts'
import type { Candidate } from './candidates.ts'
import type { Control } from './controls.ts'
import { credibilityOf, type Fix, meritOf } from './merit.ts'

/** The least support for a change, on the templates' scale. With less, an edit is only a lead. */
const ENOUGH = -1.5
/** Chance seldom mends this many tests at once. */
const MANY_WITNESSES = 3
/** An edit this far behind in merit is no rival. */
const RIVAL_MARGIN = 3
/** The template weights at which the code hints at a slip, at which it shows one, and of an everyday slip. */
const WEIGHT = { hinted: 0.5, shown: 3, everyday: -0.5 }

export interface Sign {
  /** Above 0 it speaks for the edit, and below 0 against it. */
  weight: number
  /** null where a change's reason says it already. */
  sentence: string | null
}

export const isHinted = ({ clue, weight }: Candidate): boolean =>
  clue !== undefined && weight >= WEIGHT.hinted

export const isSamePlace = (a: Candidate, b: Candidate): boolean => a.path === b.path && a.line === b.line

/** Any name in scope will do for such a candidate, so most chance passes are of this kind. */
const isNameSwap = (candidate: Candidate) => candidate.kind === 'name' && candidate.weight < WEIGHT.shown

/** An operator or a constant is off by a little, as happens every day. */
export const isEverydaySlip = ({ kind, weight }: Candidate): boolean =>
  (kind === 'operator' || kind === 'constant') && weight >= WEIGHT.everyday

function isSwapBacked({ candidate, behaviour, mended }: Fix): boolean {
  const readsBetter = candidate.naturalness - candidate.weight >= 1
  const signs = [isHinted(candidate), behaviour.idleness < 0, readsBetter, mended.length > 1]
  return mended.length >= MANY_WITNESSES || signs.filter(Boolean).length > 1
}

/** Tests that don't check an edit leave only the code to speak for it. */
function standsUnchecked(candidate: Candidate): boolean {
  if (candidate.kind !== 'name') return candidate.kind !== 'sibling' && candidate.weight >= WEIGHT.everyday
  return !isNameSwap(candidate) || (isHinted(candidate) && candidate.inStack)
}

const knockOuts: Record<Control['kind'], string> = {
  'always-true': 'that condition is always true',
  'always-false': 'that condition is always false',
  'no-value': 'that value is just undefined',
  'no-statement': 'that statement is left out',
}

/** The other edits that the tests like as well, and that are not just another way to write this one. */
function rivalsOf(fix: Fix, all: readonly Fix[]): Candidate[] {
  const { candidate } = fix
  return all
    .filter((other) => other !== fix && meritOf(other) > meritOf(fix) - RIVAL_MARGIN)
    .filter((other) => other.unmended.length <= fix.unmended.length)
    .map((other) => other.candidate)
    .filter(
      (other) =>
        !isSamePlace(other, candidate) ||
        (fix.blunt !== null && other.action !== candidate.action && other.kind !== 'removal') ||
        (isNameSwap(candidate) && isNameSwap(other)) ||
        (candidate.kind === 'removal' && isEverydaySlip(other)),
    )
}

/** `all` holds every edit that passed in the same search. */
export function signsOf(fix: Fix, all: readonly Fix[]): Sign[] {
  const { candidate, behaviour, mended, blunt } = fix
  const rivals = rivalsOf(fix, all).length
  const [isSwap, isRemoval] = [isNameSwap(candidate), candidate.kind === 'removal']
  const signs: [holds: boolean, weight: number, sentence: string | null][] = [
    [mended.length > 1, Math.min(3, Math.log2(mended.length)), null],
    [behaviour.idleness < 0 && !isRemoval, 1.5, 'It brings to life code that did nothing in any test.'],
    [
      isSwap && !isSwapBacked(fix),
      -Infinity,
      'It swaps one name for another, and too little shows the old one to be a slip.',
    ],
    [
      blunt !== null,
      standsUnchecked(candidate) ? -1.5 : -Infinity,
      `The tests pass just as well if ${blunt && knockOuts[blunt.kind]}, so they do not check what the edit puts there.`,
    ],
    [
      behaviour.switchedOff > 0 && !isHinted(candidate),
      isSwap || isRemoval ? -Infinity : 0,
      'It switches off code that passing tests ran.',
    ],
    [
      candidate.coerces === true,
      -Infinity,
      'It loosens one comparison, and the value would still have the wrong type everywhere else.',
    ],
    [isRemoval && behaviour.drift > 0, -1.5, 'Passing tests take another path without that condition.'],
    [rivals > 0, -Math.min(3, rivals), `${count(rivals, 'different edit')} would do about as well.`],
    [candidate.isAside, -2, 'The failing tests point at another file.'],
  ]
  return signs.filter(([holds]) => holds).map(([, weight, sentence]) => ({ weight, sentence }))
}

export const isSupported = (fix: Fix, all: readonly Fix[]): boolean =>
  signsOf(fix, all).reduce((sum, { weight }) => sum + weight, credibilityOf(fix)) >= ENOUGH
