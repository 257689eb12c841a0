import type { Actor } from '../actor.ts'
import type { AuditEvent } from './audit-event.ts'

export type Person = Pick<Actor, 'id' | 'name' | 'demo'>

/** The name of whoever acted, or their id if it is not known. A real actor may have taken a demo one's id. */
export const actorName = (
  people: readonly Person[],
  { actor, identity }: Pick<AuditEvent, 'actor' | 'identity'>,
): string => people.find(({ id, demo }) => id === actor && demo === (identity === 'demo'))?.name ?? actor

/** Both, since names may repeat or change, unless the name says no more than the id. */
export function nameAndId(people: readonly Person[], event: Pick<AuditEvent, 'actor' | 'identity'>): string {
  const name = actorName(people, event)
  return event.identity === 'demo' || name.toLowerCase() === event.actor
    ? event.actor
    : `${name}, ${event.actor}`
}
