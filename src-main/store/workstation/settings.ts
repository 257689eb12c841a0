import type { Db } from '../store.ts'

/** Settings with a slash in their name each belong to one thing, such as a folder, and are read one at a time. */
export async function storedSetting(db: Db, name: string): Promise<unknown> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst()
  return row && JSON.parse(row.value)
}

export async function storedSettings(db: Db): Promise<Record<string, unknown>> {
  const rows = await db.selectFrom('settings').selectAll().where('name', 'not like', '%/%').execute()
  return Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value)]))
}

export async function saveSettings(db: Db, settings: Record<string, unknown>): Promise<void> {
  for (const [name, setting] of Object.entries(settings)) {
    if (setting === undefined) continue
    const value = JSON.stringify(setting)
    await db
      .insertInto('settings')
      .values({ name, value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute()
  }
}
