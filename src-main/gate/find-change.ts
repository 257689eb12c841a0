import type { Actor } from '../core/actor.ts'
import { presentChange } from '../core/approvals/change-actions.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import { may } from '../core/approvals/roles.ts'
import type { Change } from '../core/change.ts'
import { Refusal } from '../core/refusal.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import type { Db } from '../store/store.ts'
import type { Situation } from './situation.ts'

export const CHANGE_ID_LENGTH = 12

/** The only requester whose changes this actor may read, if there is such a limit. */
export const readableRequester = ({ id, role }: Actor): string | undefined =>
  may(role, 'read') ? undefined : id

export async function findChange(db: Db, idOrPrefix: string, actor: Actor): Promise<ChangeState> {
  const given = idOrPrefix.toLowerCase()
  const by = given.length === CHANGE_ID_LENGTH ? { ids: [given] } : { idPrefix: given }
  const requester = readableRequester(actor)
  const [change, other] = /^[0-9a-f]+$/.test(given)
    ? await readChanges(db, { ...by, requester, limit: 2 })
    : []
  if (!change) {
    const whose = requester ? ' of yours' : ''
    throw new Refusal(
      'not_found',
      `No change${whose} has the id ${idOrPrefix}. List the changes to see their ids.`,
    )
  }
  if (other) {
    throw new Refusal(
      'invalid',
      `Both ${change.id} and ${other.id} start with ${idOrPrefix}. Give more of the id.`,
    )
  }
  return change
}

export const present = (change: ChangeState, actor: Actor, situation: Situation): Change =>
  presentChange(change, actor, situation.around(change))
