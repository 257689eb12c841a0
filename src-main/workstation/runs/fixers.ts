import type { Change } from '../../core/change.ts'
import type { Masker } from '../../core/ports.ts'
import type { ChangeStack } from '../../fixers/change-stack.ts'
import type { Fixer, Leads } from '../../fixers/fixer.ts'
import { saveConversation } from '../../store/workstation/origins.ts'
import type { ActiveRun, RunOutcome } from './active-run.ts'
import { closeLeads, type PlacedLead, placeLead } from './leads.ts'

/** Gives each fixer its turn, on top of what those before it kept. */
export async function runFixers(
  run: ActiveRun,
  stack: ChangeStack,
  fixers: readonly Fixer[],
  revises: Change | null,
  masker: Masker,
): Promise<RunOutcome> {
  const remarks: string[] = []
  let suspects: Leads['suspects'] = null
  let culprits: Leads['culprits'] = []
  const leads: PlacedLead[] = []
  for (const fixer of fixers) {
    const { engine } = fixer.author
    const editSession = stack.sessionFor(fixer, revises)
    if (fixer.hasWork?.(editSession) === false) continue
    if (!fixer.onlyLooks) run.update({ engines: [...new Set([...run.state.engines, engine])] })
    const findings = run.state.findings.filter((finding) => !finding.dismissed && !finding.changeId)
    const result = await fixer.fix(editSession, { findings, suspects, culprits })
    const { end, notice, unread = [], conversation } = result
    suspects = result.suspects ?? suspects
    culprits = result.culprits ?? culprits
    remarks.push(...(result.remarks ?? []))
    run.update({ leftOut: [...run.state.leftOut, ...unread] })
    for (const lead of result.leads ?? []) {
      const placed = await placeLead(lead, run.project.path, masker)
      leads.push(placed)
      run.addFinding(placed.finding)
    }
    await run.applyDismissals()
    await closeLeads(run, leads)
    if (notice) run.notice(notice.code, notice.message)
    if (conversation !== undefined) {
      const written = run.state.changes.filter(
        ({ id, author }) => (author.engine === engine && stack.submitted.has(id)) || id === revises?.id,
      )
      const ids = written.map(({ id }) => id)
      await run.context.write(({ db }) => saveConversation(db, ids, JSON.stringify(conversation)))
    }
    if (end !== 'done') return { end, remarks }
  }
  return { end: 'done', remarks }
}
