import { z } from 'zod'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { updateFolder } from '../../store/workstation/folders.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from './open.ts'
import { setUnsandboxed } from './unsandboxed.ts'

export const notTrusted = (project: Project): string =>
  `${project.name} is not trusted, so none of its code is run. Trust it in the app, or with "countersign trust".`

export function refuseUntrusted(project: Project): void {
  if (!project.trusted) throw new Refusal('forbidden', notTrusted(project))
}

export async function setTrust(
  context: WorkstationContext,
  project: Project,
  trusted: boolean,
): Promise<Project> {
  if (!trusted) await setUnsandboxed(context, project, false)
  if (project.trusted === trusted) return project
  await context.report(
    {
      action: trusted ? 'project.trusted' : 'project.untrusted',
      summary: `${trusted ? 'Trusted' : 'Did not trust'} ${project.name} to run its code`,
      projectId: project.id,
      data: { path: project.path },
    },
    (db) => updateFolder(db, project.path, { trusted: Number(trusted) }),
  )
  return { ...project, trusted }
}

export const trust = workstationUseCase({
  summary: 'Say whether the code in a folder may be run.',
  attempt: 'change whether a project is trusted',
  needs: 'run',
  input: z.object({ path: folderPath, trusted: z.boolean() }),
  handler: async ({ path, trusted }, context) => setTrust(context, await openProject(context, path), trusted),
})
