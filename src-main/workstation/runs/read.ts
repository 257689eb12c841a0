import { z } from 'zod'
import { toSarif } from '../../analysis/sarif.ts'
import { version } from '../../core/version.ts'
import { gitPrefix } from '../../project/git.ts'
import { runReport } from '../../reports/run-report.ts'
import { maskText } from '../../secrets/masking.ts'
import { activitiesOf, runsAt } from '../../store/workstation/runs.ts'
import { folderPath, someId, workstationUseCase } from '../context.ts'
import { untilEnded } from '../jobs/live.ts'
import { openProject } from '../projects/open.ts'
import { currentRun } from './current-run.ts'
import { withoutWithdrawn } from './standing.ts'

const byId = z.object({ id: someId })

export const show = workstationUseCase({
  summary: 'Show a run as it stands.',
  attempt: 'show a run',
  needs: 'read',
  input: byId,
  handler: ({ id }, context) => currentRun(context, id),
})

export const wait = workstationUseCase({
  summary: 'Wait for a run of any process to end, and show it.',
  attempt: 'wait for a run',
  needs: 'read',
  input: byId,
  async handler({ id }, context) {
    await (context.runs.get(id)?.ended ?? untilEnded(context, id))
    return currentRun(context, id)
  },
})

export const activity = workstationUseCase({
  summary: "Show a run's timeline.",
  attempt: "show a run's activity",
  needs: 'read',
  input: byId.extend({
    from: z.int().min(0).default(0).describe('How many of its first lines to leave out'),
  }),
  handler: async ({ id, from }, { runs, store }) =>
    runs.get(id)?.activities.slice(from) ?? activitiesOf(store.db, id, from),
})

export const list = workstationUseCase({
  summary: "List a folder's runs, newest first.",
  attempt: 'list runs',
  needs: 'read',
  input: z.object({ path: folderPath }),
  async handler({ path }, context) {
    await context.jobs.sweep()
    return runsAt(context.store.db, (await openProject(context, path)).path)
  },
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
    const remaining = run.findings.filter(({ fixed, gone }) => !(fixed && gone))
    return `${JSON.stringify(toSarif(remaining, version, await gitPrefix(run.project.path)), null, 2)}\n`
  },
})
