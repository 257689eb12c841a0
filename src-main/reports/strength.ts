import type { Verdict } from '../core/evidence.ts'
import { placeText, strengthLines, strengthSentences, type WeakSpotGroup } from '../core/strength.ts'
import { bullets, code, joined, text } from './markdown.ts'

/** A pull request's body has a size limit. */
const SPOTS_NAMED = 30

function groupText({ label, spots }: WeakSpotGroup): string {
  const rest = spots.length - SPOTS_NAMED
  const named = spots
    .slice(0, SPOTS_NAMED)
    .map((spot) => `${code(placeText(spot))} ${text(spot.detail)}`.trim())
  return joined(
    `**${label} (${spots.length}):**`,
    bullets([...named, ...(rest > 0 ? [`and ${rest} more`] : [])]),
  )
}

/** As Markdown. */
export const strengthText = (verdict: Verdict): string =>
  joined(strengthSentences(verdict).join(' '), ...strengthLines(verdict).map(groupText))
