// A fixer's leads, as findings of the run.
import { AnchoredText } from '../../core/anchors.ts'
import { textOf } from '../../core/bytes.ts'
import { findingId } from '../../core/finding-id.ts'
import type { Finding } from '../../core/finding.ts'
import type { Masker } from '../../core/ports.ts'
import { type Lead, LEAD_RULE } from '../../fixers/repair/leads.ts'
import { readProjectFile } from '../../project/files.ts'
import type { ActiveRun } from './active-run.ts'
import { stands } from './standing.ts'

export interface PlacedLead {
  finding: Finding
  tests: string[]
}

/** A finding's line is one of the user's own file, which has none of the kept changes. */
export async function placeLead(
  lead: Lead,
  root: string,
  { mask }: Pick<Masker, 'mask'>,
): Promise<PlacedLead> {
  const { path, tests } = lead
  const file = new AnchoredText(textOf((await readProjectFile(root, path)) ?? new Uint8Array()))
  const anchor = new AnchoredText(lead.text).anchorAt(lead.line)!
  const line = file.find(anchor) ?? file.nearest(anchor, lead.line)
  const written = file.lines[line - 1]!
  const finding: Finding = {
    id: findingId(path, LEAD_RULE, written, file.anchorAt(line)!.nth),
    path,
    line,
    column: Math.max(0, written.search(/\S/)) + 1,
    endLine: line,
    endColumn: written.length + 1,
    rule: LEAD_RULE,
    category: 'bug',
    severity: 'low',
    message: await mask(lead.message),
    why: await mask(lead.why),
    source: 'repair',
  }
  return { finding, tests }
}

/** A lead is answered by the change that mends its tests, wherever that edits. */
export async function closeLeads(run: ActiveRun, leads: readonly PlacedLead[]): Promise<void> {
  for (const { finding, tests } of leads) {
    const fix = run.state.changes
      .filter(stands)
      .find(({ evidence }) => tests.some((id) => evidence?.verdict.fixed.includes(id)))
    // Its id may have changed, to keep clear of a dismissed finding's.
    const now = run.state.findings.find(
      ({ message, why }) => message === finding.message && why === finding.why,
    )
    if (fix && now && !now.changeId) await run.addChange(fix, [now.id])
  }
}
