import type { Selectable } from 'kysely'
import type { Db } from '../store.ts'
import type { WorkstationTables } from './schema.ts'

export type FolderRow = Selectable<WorkstationTables['folders']>

const newestFirst = (db: Db) => db.selectFrom('folders').selectAll().orderBy('opened_at', 'desc')

export const folderAt = (db: Db, path: string) => newestFirst(db).where('path', '=', path).executeTakeFirst()

export const folderWithKey = (db: Db, key: string) =>
  newestFirst(db).where('folder_key', '=', key).executeTakeFirst()

export const foldersOfProject = (db: Db, id: string) => newestFirst(db).where('project_id', '=', id).execute()

export const foldersNamed = (db: Db, name: string) =>
  newestFirst(db)
    .where((where) =>
      where.or([where('project_id', '=', name), where('name', '=', name), where('path', '=', name)]),
    )
    .execute()

export const folderPaths = async (db: Db): Promise<string[]> =>
  (await db.selectFrom('folders').select('path').execute()).map(({ path }) => path)

export const recentFolders = (db: Db) => newestFirst(db).where('recent', '=', 1).limit(20).execute()

export async function saveFolder(db: Db, row: FolderRow): Promise<void> {
  await db
    .insertInto('folders')
    .values(row)
    .onConflict((conflict) => conflict.column('path').doUpdateSet(row))
    .execute()
}

export async function updateFolder(db: Db, path: string, fields: Partial<FolderRow>): Promise<void> {
  await db.updateTable('folders').set(fields).where('path', '=', path).execute()
}

/** Follows a folder that was moved or renamed. */
export async function moveFolder(db: Db, from: string, path: string): Promise<void> {
  await db.deleteFrom('folders').where('path', '=', from).execute()
  for (const table of ['runs', 'jobs', 'change_origins', 'writes'] as const) {
    await db.updateTable(table).set({ path }).where('path', '=', from).execute()
  }
}
