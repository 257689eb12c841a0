import { behaviourSentence, callText, describeNotCompared, testedText } from '../core/behaviour.ts'
import type { Verdict } from '../core/evidence.ts'
import { placeText, strengthLines, strengthSentences, type WeakSpotGroup } from '../core/strength.ts'
import { bullets, code, codeCell, joined, table, text } from './markdown.ts'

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

function behaviourText(verdict: Verdict): string {
  const sentence = behaviourSentence(verdict)
  if (!verdict.behaviour || !sentence) return ''
  const { differences, notCompared } = verdict.behaviour
  const rows = differences
    .slice(0, SPOTS_NAMED)
    .map((each) => [...[callText(each), each.before, each.after].map(codeCell), testedText(each)])
  return joined(
    `**Behaviour:** ${sentence}`,
    table(['Call', 'Before', 'After', 'Tests'], rows),
    differences.length > rows.length && `And ${differences.length - rows.length} more.`,
    notCompared.length > 0 && `**Not compared (${notCompared.length}):**`,
    bullets(notCompared.slice(0, SPOTS_NAMED).map((each) => text(describeNotCompared(each)))),
  )
}

/** As Markdown. */
export const strengthText = (verdict: Verdict): string =>
  joined(
    strengthSentences(verdict).join(' '),
    ...strengthLines(verdict).map(groupText),
    behaviourText(verdict),
  )
