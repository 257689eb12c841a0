import { z } from 'zod'
import type { Finding } from '../../core/finding.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { maskText } from '../../secrets/masking.ts'
import { setDismissal } from '../../store/workstation/dismissals.ts'
import { runsAt, storedRun } from '../../store/workstation/runs.ts'
import { folderPath, someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'

/** The finding as the newest run that has it reported it. */
export async function findingWithId(
  context: WorkstationContext,
  project: Project,
  id: string,
): Promise<Finding> {
  for (const summary of await runsAt(context.store.db, project.path)) {
    const run = context.runs.get(summary.id)?.state ?? (await storedRun(context.store.db, summary.id))
    const finding = run?.findings.find((candidate) => candidate.id === id)
    if (finding) return finding
  }
  throw new Refusal('not_found', `No run of ${project.name} has a finding "${id}". Review the project first.`)
}

async function setDismissed(
  context: WorkstationContext,
  path: string,
  findingId: string,
  reason: string | null,
) {
  const project = await openProject(context, path)
  const { rule, line, path: file } = await findingWithId(context, project, findingId)
  const masked = reason && (await maskText(context.home, reason))
  const dismissal = masked ? { reason: masked, actor: context.actor.id, at: new Date().toISOString() } : null
  await context.report(
    {
      action: dismissal ? 'finding.dismissed' : 'finding.restored',
      summary: `${dismissal ? 'Dismissed' : 'Restored'} ${rule} at ${file}:${line}`,
      projectId: project.id,
      data: { findingId, rule, path: file, line, reason: masked },
    },
    (db) => setDismissal(db, project.id, findingId, dismissal),
  )
  await Promise.all(context.runs.values().map((run) => run.applyDismissals()))
}

export const dismiss = workstationUseCase({
  summary: 'Dismiss a finding with a reason. Later reviews remember it.',
  attempt: 'dismiss a finding',
  needs: 'run',
  input: z.object({ path: folderPath, findingId: someId, reason: someText }),
  handler: ({ path, findingId, reason }, context) => setDismissed(context, path, findingId, reason),
})

export const restore = workstationUseCase({
  summary: 'Bring a dismissed finding back.',
  attempt: 'restore a finding',
  needs: 'run',
  input: z.object({ path: folderPath, findingId: someId }),
  handler: ({ path, findingId }, context) => setDismissed(context, path, findingId, null),
})
