import type { Db } from '../store.ts'

export const originOf = (db: Db, changeId: string) =>
  db.selectFrom('change_origins').selectAll().where('change_id', '=', changeId).executeTakeFirst()

export async function saveOrigin(
  db: Db,
  changeId: string,
  path: string,
  testCommand: string | null,
): Promise<void> {
  const origin = { path, test_command: testCommand }
  await db
    .insertInto('change_origins')
    .values({ change_id: changeId, conversation: null, ...origin })
    .onConflict((conflict) => conflict.column('change_id').doUpdateSet(origin))
    .execute()
}

export async function saveConversation(db: Db, changeIds: string[], conversation: string): Promise<void> {
  if (changeIds.length === 0) return
  await db.updateTable('change_origins').set({ conversation }).where('change_id', 'in', changeIds).execute()
}
