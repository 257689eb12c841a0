import type { LeasedChange } from '../../core/audit/gate-events.ts'
import type { Db } from '../schema.ts'
import type { GateTables } from './schema.ts'

type Row = GateTables['leases']

/** Leave to write files once, held by the workstation that applies or undoes some changes. */
export interface Lease extends Pick<Row, 'id' | 'kind' | 'state' | 'actor' | 'at'> {
  applyId: string
  changes: LeasedChange[]
}

const toLease = ({ apply_id, changes, ...row }: Row): Lease => ({
  ...row,
  applyId: apply_id,
  changes: JSON.parse(changes) as Lease['changes'],
})

export async function findLease(db: Db, id: string): Promise<Lease | null> {
  const row = await db.selectFrom('leases').selectAll().where('id', '=', id).executeTakeFirst()
  return row ? toLease(row) : null
}

export async function liveLeases(db: Db): Promise<Lease[]> {
  const rows = await db.selectFrom('leases').selectAll().where('state', '=', 'live').orderBy('at').execute()
  return rows.map(toLease)
}

export async function insertLease(db: Db, { applyId, changes, ...lease }: Lease): Promise<void> {
  await db
    .insertInto('leases')
    .values({ ...lease, apply_id: applyId, changes: JSON.stringify(changes) })
    .execute()
}

export async function setLeaseState(db: Db, id: string, state: Lease['state']): Promise<void> {
  await db.updateTable('leases').set({ state }).where('id', '=', id).execute()
}
