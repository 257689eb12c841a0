import type { Incident } from '../../core/approvals/change-state.ts'
import type { Db } from '../schema.ts'

export async function readIncident(db: Db): Promise<Incident> {
  const row = await db.selectFrom('incident').select(['enabled', 'reason', 'actor', 'at']).executeTakeFirst()
  return row ? { ...row, enabled: row.enabled === 1 } : { enabled: false, reason: '', actor: null, at: null }
}

export async function writeIncident(
  db: Db,
  incident: Incident & { actor: string; at: string },
): Promise<void> {
  const row = { ...incident, enabled: incident.enabled ? 1 : 0 } as const
  await db
    .insertInto('incident')
    .values({ id: 1, ...row })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
    .execute()
}
