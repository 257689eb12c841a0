// Of the edits that pass, picks the one to propose: well supported, simple, and changing little.
import { bytesOf } from '../../core/bytes.ts'
import type { EditSession } from '../../core/ports.ts'
import { type Sources, withEdit } from './edit.ts'
import { bestFirst, type Fix, meritOf } from './ranking/merit.ts'
import { isEverydaySlip, isHinted, isSamePlace, isSupported } from './ranking/support.ts'

/** Further apart in merit, the code has already told two edits apart. A true fix often changes more than a patch over it. */
const CLOSE_MERIT = 1.5
const MOST_COMPARED = 3
const LEAST_INPUTS = 10
/** A smaller gap between two shares may come from which inputs were tried. */
const CLEAR_GAP = 0.05

export interface Choice {
  fix: Fix
  /** It was preferred for changing less behaviour. */
  changesLess: boolean
}

/** The share of made-up inputs on which an edit changes the outcome. null when too few could be compared. */
export type MeasureChange = (fix: Fix) => Promise<number | null>

export const changeIn =
  (editSession: EditSession, sources: Sources, deadline: number): MeasureChange =>
  async ({ candidate }) => {
    const budgetMs = (deadline - Date.now()) / (2 * MOST_COMPARED)
    if (budgetMs <= 0) return null
    const text = withEdit(sources, candidate).get(candidate.path)!
    await editSession.workspace.write(candidate.path, bytesOf(text))
    const { compared, unfinished } = await editSession
      .behaviour(budgetMs)
      .finally(() => editSession.discard())
    const sum = (key: 'inputs' | 'differ') =>
      compared.reduce((all, { neighbours }) => all + neighbours[key], 0)
    return unfinished || sum('inputs') < LEAST_INPUTS ? null : sum('differ') / sum('inputs')
  }

/** null when none has the support to be proposed. */
export async function choose(fixes: readonly Fix[], measure: MeasureChange | null): Promise<Choice | null> {
  const supported = fixes.filter((fix) => isSupported(fix, fixes))
  // A condition that a slip spoilt is mended, not taken out.
  const isMendable = ({ candidate }: Fix) =>
    candidate.kind === 'removal' &&
    supported.some((other) => isEverydaySlip(other.candidate) && isSamePlace(other.candidate, candidate))
  const [best, ...rest] = bestFirst(supported.filter((fix) => !isMendable(fix)))
  if (!best) return null
  const close = rest.filter(
    (fix) =>
      meritOf(fix) >= meritOf(best) - CLOSE_MERIT &&
      // The same action, such as a guard, can be written in several ways that behave alike.
      !(fix.candidate.action === best.candidate.action && isSamePlace(fix.candidate, best.candidate)) &&
      fix.unmended.length <= best.unmended.length &&
      (isHinted(fix.candidate) || !isHinted(best.candidate)),
  )
  let least = measure && close.length > 0 ? await measure(best) : null
  let chosen = best
  for (const fix of close.slice(0, MOST_COMPARED - 1)) {
    const share = least === null ? null : await measure!(fix)
    if (share !== null && share < least! - CLEAR_GAP) [chosen, least] = [fix, share]
  }
  return { fix: chosen, changesLess: chosen !== best }
}
