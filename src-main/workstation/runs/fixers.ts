import type { Change } from '../../core/change.ts'
import type { ChangeStack } from '../../fixers/change-stack.ts'
import type { Fixer, Leads } from '../../fixers/fixer.ts'
import { saveConversation } from '../../store/workstation/origins.ts'
import type { ActiveRun, RunOutcome } from './active-run.ts'

/** Gives each fixer its turn, on top of what those before it kept. */
export async function runFixers(
  run: ActiveRun,
  stack: ChangeStack,
  fixers: readonly Fixer[],
  revises: Change | null,
): Promise<RunOutcome> {
  const remarks: string[] = []
  let suspects: Leads['suspects'] = null
  let culprits: Leads['culprits'] = []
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
    await run.applyDismissals()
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
