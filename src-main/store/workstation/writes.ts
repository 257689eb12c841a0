import type { Db, Writer } from '../store.ts'

export async function noteWrite(db: Db, id: string, path: string, { actor, door }: Writer) {
  await db
    .insertInto('writes')
    .values({ id, path, pid: process.pid, caller: JSON.stringify({ actor, door }), settled: 0 })
    .execute()
}

export async function markSettled(db: Db, id: string): Promise<void> {
  await db.updateTable('writes').set({ settled: 1 }).where('id', '=', id).execute()
}

export const writeWithId = (db: Db, id: string) =>
  db.selectFrom('writes').select('path').where('id', '=', id).executeTakeFirst()

export async function unsettledWrites(db: Db) {
  const rows = await db.selectFrom('writes').selectAll().where('settled', '=', 0).execute()
  return rows.map((row) => ({ ...row, caller: JSON.parse(row.caller) as Writer }))
}
