import { z } from 'zod'
import { toSarif } from '../../analysis/sarif.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { version } from '../../core/version.ts'
import { runReport } from '../../reports/run-report.ts'
import { maskText } from '../../secrets/masking.ts'
import { dismissalsOf } from '../../store/workstation/dismissals.ts'
import { activitiesOf, runsAt, storedRun } from '../../store/workstation/runs.ts'
import { folderPath, someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { withDismissals } from './active-run.ts'
import { withoutWithdrawn } from './withdrawn.ts'

const byId = z.object({ id: someId })

/** The run, with its changes and dismissals as they are now. */
async function currentRun(context: WorkstationContext, id: string): Promise<Run> {
  // A run from before this computer connected or disconnected left its changes at the other gate.
  const unlessElsewhere = (error: unknown) =>
    error instanceof Refusal && error.code === 'not_found' ? [] : Promise.reject(error)
  const changesOf = async (ids: string[]) =>
    (
      await Promise.all(
        ids.map((changeId) => context.gate('change.show', { id: changeId }).catch(unlessElsewhere)),
      )
    ).flat()
  const active = context.runs.get(id)
  if (active && !active.state.end) return active.state
  const stored = await storedRun(context.store.db, id)
  if (!stored) throw new Refusal('not_found', `There is no run "${id}" on this computer.`)
  const { changeIds, ...run } = stored
  const findings = withDismissals(run.findings, await dismissalsOf(context.store.db, run.project.id))
  return { ...run, findings, changes: await changesOf(changeIds) }
}

export const show = workstationUseCase({
  summary: 'Show a run as it stands.',
  attempt: 'show a run',
  needs: 'read',
  input: byId,
  handler: ({ id }, context) => currentRun(context, id),
})

export const wait = workstationUseCase({
  summary: 'Wait for a run of this process to end, and show it.',
  attempt: 'wait for a run',
  needs: 'read',
  input: byId,
  async handler({ id }, context) {
    await context.runs.get(id)?.ended
    return currentRun(context, id)
  },
})

export const activity = workstationUseCase({
  summary: "Show a run's timeline.",
  attempt: "show a run's activity",
  needs: 'read',
  input: byId,
  handler: async ({ id }, { runs, store }) => runs.get(id)?.activities.slice() ?? activitiesOf(store.db, id),
})

export const list = workstationUseCase({
  summary: "List a folder's runs, newest first.",
  attempt: 'list runs',
  needs: 'read',
  input: z.object({ path: folderPath }),
  handler: async ({ path }, context) => runsAt(context.store.db, (await openProject(context, path)).path),
})

export const report = workstationUseCase({
  summary: 'Export a run as a Markdown report, or its findings as SARIF.',
  attempt: "export a run's report",
  needs: 'export',
  input: z.object({ id: someId, format: z.enum(['markdown', 'sarif']) }),
  async handler({ id, format }, context) {
    const run = await currentRun(context, id)
    await context.report({
      action: 'export.made',
      summary: `Exported a ${run.kind} of ${run.project.name} as ${format}`,
      projectId: run.project.id,
      runId: run.id,
      data: { format },
    })
    if (format === 'markdown') return maskText(context.home, runReport(withoutWithdrawn(run)))
    return `${JSON.stringify(toSarif(run.findings, version), null, 2)}\n`
  },
})
