import type { Db } from '../store.ts'

export async function storedSettings(db: Db): Promise<Record<string, unknown>> {
  const rows = await db.selectFrom('settings').selectAll().execute()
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
