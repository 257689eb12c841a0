import { realpath } from 'node:fs/promises'
import { z } from 'zod'
import { checkKinds, type CheckSettings } from '../../core/check.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { pathInside } from '../../platform/files.ts'
import { detectChecks } from '../../runners/detect.ts'
import { installCommand } from '../../runners/install.ts'
import { settingPath } from '../../sandbox/profiles/access.ts'
import { maskText } from '../../secrets/masking.ts'
import { folderAt, updateFolder } from '../../store/workstation/folders.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from './open.ts'

export const shellCommand = z.string().trim().min(1).max(10_000)

const limit = z.int().positive().nullable().default(null)

const settingsSchema = z.strictObject({
  commands: z.partialRecord(z.enum(checkKinds), shellCommand),
  junitFile: z.string().min(1).nullable(),
  envFiles: z.array(z.string().min(1)),
  envVariables: z.array(z.string().regex(/^[A-Za-z_]\w*$/, 'is not the name of a variable')),
  ports: z.array(z.int().min(1).max(65_535)),
  allowNetwork: z.boolean(),
  setUp: shellCommand.nullable(),
  tearDown: shellCommand.nullable(),
  serial: z.boolean().nullable(),
  timeLimitSeconds: z.number().positive().max(86_400).nullable(),
  readablePaths: z.array(z.string().trim().min(1).max(4096)).default([]),
  memoryLimitMb: limit,
  processLimit: limit,
  diskLimitMb: limit,
  mutantSeconds: z.number().min(0).max(86_400).nullable().default(null),
}) satisfies z.ZodType<CheckSettings>

async function editedSettings(
  { store }: WorkstationContext,
  project: Project,
): Promise<CheckSettings | null> {
  const checks = (await folderAt(store.db, project.path))?.checks
  return checks ? settingsSchema.parse(JSON.parse(checks)) : null
}

/** The user's own settings, or else the detected ones. */
export async function checkSettingsOf(context: WorkstationContext, project: Project): Promise<CheckSettings> {
  return (await editedSettings(context, project)) ?? detectChecks(project.path)
}

async function describeChecks(context: WorkstationContext, project: Project) {
  const [edited, detected] = await Promise.all([editedSettings(context, project), detectChecks(project.path)])
  return {
    settings: edited ?? detected,
    detected,
    edited: edited !== null,
    installCommand: await installCommand(project.path),
  }
}

async function refuseUnshowable(
  { home }: WorkstationContext,
  project: Project,
  given: string,
): Promise<void> {
  const path = await realpath(settingPath(project.path, given)).catch(() => null)
  if (!path)
    throw new Refusal('invalid', `There is nothing at ${given}, so checks can't read it. Check the path.`)
  if (pathInside(await realpath(home), path) !== null)
    throw new Refusal('invalid', `${given} holds Countersign's own data, which checks may never read.`)
}

export const checks = workstationUseCase({
  summary: "Show a project's checks and how they run.",
  attempt: "show a project's checks",
  needs: 'read',
  input: z.object({ path: folderPath }),
  handler: async ({ path }, context) => describeChecks(context, await openProject(context, path)),
})

export const setChecks = workstationUseCase({
  summary: "Edit a project's check settings, or with null go back to the detected ones.",
  attempt: "edit a project's checks",
  needs: 'run',
  input: z.object({ path: folderPath, settings: settingsSchema.nullable() }),
  async handler({ path, settings }, context) {
    const project = await openProject(context, path)
    const before = await editedSettings(context, project)
    for (const added of settings?.readablePaths.filter((each) => !before?.readablePaths.includes(each)) ?? [])
      await refuseUnshowable(context, project, added)
    const text = settings && JSON.stringify(settings)
    await context.report(
      {
        action: 'project.checks_edited',
        summary: `${settings ? 'Edited' : 'Reset'} the checks of ${project.name}`,
        projectId: project.id,
        data: { settings: text && (await maskText(context.home, text)) },
      },
      (db) => updateFolder(db, project.path, { checks: text }),
    )
    return describeChecks(context, project)
  },
})
