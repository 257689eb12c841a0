import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { z } from 'zod'
import type { Project } from '../../core/project.ts'
import { gitIdOf, identifyFolder } from '../../project/identify.ts'
import {
  folderAt,
  type FolderRow,
  folderWithKey,
  moveFolder,
  recentFolders,
  saveFolder,
  updateFolder,
} from '../../store/workstation/folders.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'

const projectOf = (row: FolderRow): Project => ({
  id: row.project_id,
  name: row.name,
  path: row.path,
  trusted: row.trusted === null ? null : row.trusted === 1,
  git: null,
  warning: null,
  openedAt: row.opened_at,
})

/** Finds the project in a folder, and remembers it. */
export async function openProject(context: WorkstationContext, path: string): Promise<Project> {
  const folder = await identifyFolder(path)
  const seen = (await folderAt(context.store.db, folder.path))?.folder_key === folder.folderKey
  const gitId = folder.git && !seen ? await gitIdOf(folder.path) : null
  const row = await context.write(async ({ db }) => {
    const known = (await folderAt(db, folder.path)) ?? (await folderWithKey(db, folder.folderKey))
    const sameFolder = known?.folder_key === folder.folderKey
    // Another folder put at the same path inherits nothing, unless it is a clone of the same repository.
    const kept = sameFolder || known?.project_id === gitId ? known : undefined
    if (kept && kept.path !== folder.path) await moveFolder(db, kept.path, folder.path)
    const opened: FolderRow = {
      path: folder.path,
      project_id: kept?.project_id ?? gitId ?? randomUUID(),
      folder_key: folder.folderKey,
      name: folder.name,
      trusted: kept?.trusted ?? null,
      checks: kept?.checks ?? null,
      opened_at: new Date().toISOString(),
      recent: 1,
    }
    await saveFolder(db, opened)
    return opened
  })
  return { ...projectOf(row), git: folder.git, warning: folder.warning }
}

export const open = workstationUseCase({
  summary: 'Open a folder as a project. None of its code is run.',
  attempt: 'open a project',
  needs: 'read',
  input: z.object({ path: folderPath }),
  handler: ({ path }, context) => openProject(context, path),
})

export const recent = workstationUseCase({
  summary: 'List the projects opened lately, newest first.',
  attempt: 'list recent projects',
  needs: 'read',
  input: z.object({}),
  handler: async (_input, { store }) =>
    (await recentFolders(store.db)).filter((row) => existsSync(row.path)).map(projectOf),
})

export const forget = workstationUseCase({
  summary: 'Take a project off the recent list. Its history stays.',
  attempt: 'forget a project',
  needs: 'read',
  input: z.object({ path: folderPath }),
  handler: ({ path }, { write }) => write(({ db }) => updateFolder(db, path, { recent: 0 })),
})
