import type { Kysely } from 'kysely'
import type { Job, Order } from '../../core/job.ts'
import type { RefusalCode } from '../../core/refusal.ts'
import type { Db, Writer } from '../store.ts'

const ORDER_KEPT_MS = 24 * 60 * 60 * 1000

export interface JobTables {
  /** A row lasts as long as its work does. */
  jobs: { id: string; path: string; started_at: string; document: string }
  job_orders: {
    id: string
    job_id: string
    at: string
    document: string
    state: 'waiting' | 'taken' | 'done'
    refusal: string | null
  }
}

export async function createJobTables(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('jobs')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('path', 'text', (column) => column.notNull())
    .addColumn('started_at', 'text', (column) => column.notNull())
    .addColumn('document', 'text', (column) => column.notNull())
    .execute()
  await db.schema
    .createTable('job_orders')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('job_id', 'text', (column) => column.notNull())
    .addColumn('at', 'text', (column) => column.notNull())
    .addColumn('document', 'text', (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .addColumn('refusal', 'text')
    .execute()
}

export async function insertJob(db: Db, job: Job): Promise<void> {
  const row = { id: job.id, path: job.project.path, started_at: job.startedAt, document: JSON.stringify(job) }
  await db.insertInto('jobs').values(row).execute()
}

export async function updateJob(db: Db, job: Job): Promise<void> {
  await db
    .updateTable('jobs')
    .set({ document: JSON.stringify(job) })
    .where('id', '=', job.id)
    .execute()
}

export async function deleteJob(db: Db, id: string): Promise<void> {
  await db.deleteFrom('jobs').where('id', '=', id).execute()
}

/** Oldest first, and with those whose process has died. */
export async function storedJobs(db: Db): Promise<Job[]> {
  const rows = await db.selectFrom('jobs').selectAll().orderBy('started_at').orderBy('id').execute()
  return rows.map(({ document, path }) => {
    const job = JSON.parse(document) as Job
    return { ...job, project: { ...job.project, path } }
  })
}

interface Given {
  order: Order
  by: Writer
}

export async function insertOrder(db: Db, id: string, jobId: string, given: Given): Promise<void> {
  const at = new Date()
  await db
    .deleteFrom('job_orders')
    .where('at', '<', new Date(+at - ORDER_KEPT_MS).toISOString())
    .execute()
  const row = { id, job_id: jobId, at: at.toISOString(), document: JSON.stringify(given) }
  await db
    .insertInto('job_orders')
    .values({ ...row, state: 'waiting' })
    .execute()
}

export async function waitingOrders(db: Db) {
  const rows = await db
    .selectFrom('job_orders')
    .selectAll()
    .where('state', '=', 'waiting')
    .orderBy('at')
    .execute()
  return rows.map(({ id, job_id: jobId, document }) => ({ id, jobId, ...(JSON.parse(document) as Given) }))
}

/** Its owner takes an order to carry it out, and its sender to withdraw it. true for whoever comes first. */
export async function takeOrder(db: Db, id: string): Promise<boolean> {
  const taking = db.updateTable('job_orders').set({ state: 'taken' }).where('id', '=', id)
  return (await taking.where('state', '=', 'waiting').executeTakeFirstOrThrow()).numUpdatedRows > 0n
}

export interface OrderRefusal {
  code: RefusalCode
  message: string
}

export async function finishOrder(db: Db, id: string, refusal: OrderRefusal | null): Promise<void> {
  const outcome = { state: 'done', refusal: refusal && JSON.stringify(refusal) } as const
  await db.updateTable('job_orders').set(outcome).where('id', '=', id).execute()
}

export async function orderOutcome(db: Db, id: string) {
  const row = await db
    .selectFrom('job_orders')
    .select(['state', 'refusal'])
    .where('id', '=', id)
    .executeTakeFirst()
  return {
    state: row?.state ?? 'waiting',
    refusal: JSON.parse(row?.refusal ?? 'null') as OrderRefusal | null,
  }
}
