import { existsSync } from 'node:fs'
import type { Change } from '../../core/change.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { foldersOfProject } from '../../store/workstation/folders.ts'
import { originOf } from '../../store/workstation/origins.ts'
import type { WorkstationContext } from '../context.ts'
import { openProject } from '../projects/open.ts'

export interface Located {
  project: Project
  /** The command that its run used in place of the project's own. */
  testCommand: string | null
  conversation: string | null
}

export const folderUnknown = ({ project }: Change): Refusal =>
  new Refusal(
    'not_found',
    `No folder on this computer is known to hold ${project?.name ?? 'its project'}. Open that folder first, in the app or with "countersign list DIR".`,
  )

/** The folder on this computer that a change belongs to: the one given, where it was made, or a clone. */
export async function locate(context: WorkstationContext, change: Change, given?: string): Promise<Located> {
  const origin = await originOf(context.store.db, change.id)
  const clones = change.project ? await foldersOfProject(context.store.db, change.project.id) : []
  const path =
    given ?? [origin, ...clones].map((row) => row?.path).find((known) => known && existsSync(known))
  if (!path) throw folderUnknown(change)
  const project = await openProject(context, path)
  if (change.project && project.id !== change.project.id) {
    throw new Refusal(
      'conflict',
      `"${change.title}" belongs to ${change.project.name}, and ${project.path} holds another project.`,
    )
  }
  return { project, testCommand: origin?.test_command ?? null, conversation: origin?.conversation ?? null }
}
