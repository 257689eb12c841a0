import type { Anchor } from '../../core/anchors.ts'
import type { Finding } from '../../core/finding.ts'
import type { Db } from '../store.ts'
import { saveSettings, storedSetting } from './settings.ts'

type Dismissal = NonNullable<Finding['dismissed']>

/** Where a dismissed finding was. Its id alone would pass to an equal line that is added above it. */
export type DismissedPlace = Pick<Finding, 'path' | 'rule' | 'message' | 'column'> & { anchor: Anchor }
export type DismissedPlaces = Record<string, DismissedPlace>

const placesOf = (projectId: string) => `dismissed/${projectId}`

export async function dismissalsOf(db: Db, projectId: string): Promise<Map<string, Dismissal>> {
  const rows = await db.selectFrom('dismissals').selectAll().where('project_id', '=', projectId).execute()
  return new Map(rows.map(({ finding_id, reason, actor, at }) => [finding_id, { reason, actor, at }]))
}

/** By finding id. */
export const dismissedPlaces = async (db: Db, projectId: string): Promise<DismissedPlaces> =>
  ((await storedSetting(db, placesOf(projectId))) ?? {}) as DismissedPlaces

/** undefined forgets a place. */
export async function setDismissedPlaces(db: Db, projectId: string, places: Partial<DismissedPlaces>) {
  await saveSettings(db, { [placesOf(projectId)]: { ...(await dismissedPlaces(db, projectId)), ...places } })
}

/** null brings the finding back. */
export async function setDismissal(
  db: Db,
  projectId: string,
  findingId: string,
  dismissal: Dismissal | null,
) {
  await db
    .deleteFrom('dismissals')
    .where('project_id', '=', projectId)
    .where('finding_id', '=', findingId)
    .execute()
  if (!dismissal) return
  await db
    .insertInto('dismissals')
    .values({ project_id: projectId, finding_id: findingId, ...dismissal })
    .execute()
}
