import { z } from 'zod'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { sandboxStatus } from '../../sandbox/sandbox.ts'
import { saveSettings, storedSetting } from '../../store/workstation/settings.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from './open.ts'

const settingFor = ({ id, path }: Project) => `unsandboxed/${id}/${path}`

const hasAgreed = async ({ store }: WorkstationContext, project: Project) =>
  (await storedSetting(store.db, settingFor(project))) === true

/** Whether code that the user did not write may run here: there is a sandbox, or they have chosen to do without. */
export const mayRunOthersCode = async (context: WorkstationContext, project: Project): Promise<boolean> =>
  !(await sandboxStatus()).missing || hasAgreed(context, project)

/** Call it before code from a model or an outside agent runs, or such an agent itself. */
export async function refuseUnsandboxed(context: WorkstationContext, project: Project): Promise<void> {
  if (await mayRunOthersCode(context, project)) return
  const how =
    context.door === 'desktop'
      ? 'choose "Allow without a sandbox" in Settings, under Checks'
      : `run "countersign trust --unsandboxed" in ${project.name}`
  throw new Refusal(
    'forbidden',
    `Code from a patch, a model or an agent is not run until you agree to that. ${(await sandboxStatus()).problem} To go on without one, ${how}.`,
  )
}

export async function setUnsandboxed(context: WorkstationContext, project: Project, agreed: boolean) {
  if ((await hasAgreed(context, project)) === agreed) return
  await context.report(
    {
      action: 'project.checks_edited',
      summary: `${agreed ? 'Agreed' : 'No longer agrees'} to run others' code in ${project.name} without a sandbox`,
      projectId: project.id,
      data: { path: project.path, unsandboxed: agreed },
    },
    (db) => saveSettings(db, { [settingFor(project)]: agreed }),
  )
}

export const showSandbox = workstationUseCase({
  summary: "Say whether a project's checks have a sandbox, and whether the user has agreed to do without.",
  attempt: "show a project's sandbox",
  needs: 'read',
  input: z.object({ path: folderPath }),
  handler: async ({ path }, context) => ({
    ...(await sandboxStatus()),
    agreed: await hasAgreed(context, await openProject(context, path)),
  }),
})

export const allowUnsandboxed = workstationUseCase({
  summary:
    'Say whether code from a patch, a model or an agent may run in a project where no sandbox can start.',
  attempt: 'allow code to run without a sandbox',
  needs: 'run',
  input: z.object({ path: folderPath, agreed: z.boolean() }),
  handler: async ({ path, agreed }, context) =>
    setUnsandboxed(context, await openProject(context, path), agreed),
})
