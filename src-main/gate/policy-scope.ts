// Which project a request about the policy means. A policy saved for no real project would govern nothing.
import { MUST_BE_RELATIVE } from '../core/decisions/policy-rules.ts'
import type { PathRule } from '../core/decisions/policy.ts'
import { Refusal } from '../core/refusal.ts'
import { projectsNamed } from '../store/gate/read-changes.ts'
import type { Db } from '../store/store.ts'
import { folderPaths, foldersNamed } from '../store/workstation/folders.ts'
import type { Context } from '../use-case/use-case.ts'
import { line } from './inputs.ts'

export const projectName = line(4096)
  .optional()
  .describe('For a project that the server has had no change for yet; `projectId` is then taken as given')

interface Scoped {
  projectId?: string | null | undefined
  projectName?: string | undefined
}

async function knownProject(db: Db, idOrName: string): Promise<{ id: string; name: string } | undefined> {
  const folders = (await foldersNamed(db, idOrName)).map(({ project_id: id, name }) => ({ id, name }))
  const found = [...folders, ...(await projectsNamed(db, idOrName))]
  const project = found.find(({ id }) => id === idOrName) ?? found[0]
  if (project?.id === idOrName || found.every(({ id }) => id === project?.id)) return project
  throw new Refusal('invalid', `Several projects are called ${idOrName}. Give its id.`)
}

/** For reading. A project that nobody here has heard of follows the default. */
export async function scopeOf(db: Db, { projectId }: Scoped): Promise<string | null> {
  return projectId ? ((await knownProject(db, projectId))?.id ?? projectId) : null
}

export async function scopeToEdit(db: Db, { projectId, projectName }: Scoped): Promise<string | null> {
  if (!projectId || projectName) return projectId ?? null
  const project = await knownProject(db, projectId)
  if (project) return project.id
  throw new Refusal(
    'not_found',
    `No project has the id or name "${projectId}", so nothing was saved. Give the project.id of one of its changes, or leave projectId out to edit the default.`,
  )
}

/** A team's server has no folders, so a workstation vouches for the projects that it has opened. */
export const vouchingForProject = {
  async prepare<Input extends Scoped>(input: Input, { store }: Context): Promise<Input> {
    const project = input.projectId && (await knownProject(store.db, input.projectId))
    return project ? { ...input, projectId: project.id, projectName: project.name } : input
  },
}

/** Rules see paths from the project's top, so one that starts with a project's own folder never matches. */
export async function refusePathsOnDisk(db: Db, rules: PathRule[]): Promise<void> {
  const folders = await folderPaths(db)
  const rule = rules.find(({ glob }) => folders.some((folder) => `${glob}/`.startsWith(`${folder}/`)))
  if (rule) throw new Refusal('invalid', `The glob ${rule.glob} ${MUST_BE_RELATIVE}. Nothing was saved.`)
}
