import { z } from 'zod'
import type { Finding } from '../../core/finding.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { maskText } from '../../secrets/masking.ts'
import { setDismissal, setDismissedPlaces } from '../../store/workstation/dismissals.ts'
import { runsAt, storedRun } from '../../store/workstation/runs.ts'
import { folderPath, someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { currentRun } from './current-run.ts'
import { placeOf } from './finding-places.ts'

/** The finding with this id, or this start of one, in the newest run that has it. */
async function findingWithId(context: WorkstationContext, project: Project, given: string) {
  for (const { id: runId } of await runsAt(context.store.db, project.path)) {
    const active = context.runs.get(runId)
    const run = active
      ? { ...active.state, anchors: active.places.anchors }
      : await storedRun(context.store.db, runId)
    const [finding, other] = run?.findings.filter(({ id }) => id.startsWith(given.toLowerCase())) ?? []
    if (finding && other)
      throw new Refusal(
        'invalid',
        `Both ${finding.id} and ${other.id} start with ${given}. Give more of the id.`,
      )
    if (finding) return { runId, finding, anchor: run?.anchors?.[finding.id] }
  }
  throw new Refusal(
    'not_found',
    `No run of ${project.name} has a finding "${given}". Review the project first.`,
  )
}

/** The finding where it is now, unless a change already fixes it. */
export async function findingToFix(
  context: WorkstationContext,
  project: Project,
  given: string,
): Promise<Finding> {
  const { runId, finding } = await findingWithId(context, project, given)
  const now = (await currentRun(context, runId)).findings.find(({ id }) => id === finding.id) ?? finding
  if (!now.changeId) return now
  const next = now.fixed
    ? 'It is applied. Review again to see whether the problem is gone.'
    : 'Read it, reply to it or skip it.'
  throw new Refusal('conflict', `The change ${now.changeId} was already made for this finding. ${next}`)
}

async function setDismissed(context: WorkstationContext, path: string, given: string, reason: string | null) {
  const project = await openProject(context, path)
  const { finding, anchor } = await findingWithId(context, project, given)
  const { id: findingId, rule, line, path: file } = finding
  const masked = reason && (await maskText(context.home, reason))
  const dismissal = masked ? { reason: masked, actor: context.actor.id, at: new Date().toISOString() } : null
  await context.report(
    {
      action: dismissal ? 'finding.dismissed' : 'finding.restored',
      summary: `${dismissal ? 'Dismissed' : 'Restored'} ${rule} at ${file}:${line}`,
      projectId: project.id,
      data: { findingId, rule, path: file, line, reason: masked },
    },
    async (db) => {
      await setDismissal(db, project.id, findingId, dismissal)
      await setDismissedPlaces(db, project.id, {
        [findingId]: dismissal ? placeOf(finding, anchor) : undefined,
      })
    },
  )
  await Promise.all(context.runs.values().map((run) => run.applyDismissals()))
  return { findingId, rule, path: file, line }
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
