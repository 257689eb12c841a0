import { type Status, statuses } from '../../core/change.ts'
import { type Mode, modes } from '../../core/decisions/decision.ts'
import type { Db } from '../schema.ts'

export async function countChanges(db: Db, projectId?: string) {
  const groups = await db
    .selectFrom('changes')
    .select(({ fn }) => ['mode', 'status', fn.countAll<number>().as('changes')])
    .$if(projectId !== undefined, (query) => query.where('project_id', '=', projectId ?? ''))
    .groupBy(['mode', 'status'])
    .execute()
  const totalOf = (some: typeof groups) => some.reduce((sum, { changes }) => sum + changes, 0)
  const by = (column: 'mode' | 'status', values: readonly string[]) =>
    Object.fromEntries(
      values.map((value) => [value, totalOf(groups.filter((group) => group[column] === value))]),
    )
  return {
    total: totalOf(groups),
    byMode: by('mode', modes) as Record<Mode, number>,
    byStatus: by('status', statuses) as Record<Status, number>,
  }
}
