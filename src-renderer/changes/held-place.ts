import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'

/** In the order that they are listed. */
const groups = ['Awaiting you', 'Awaiting others', 'Blocked']

type GroupOf = (change: Change) => string

/**
 * Keeps the selected change where it was chosen, though a vote has sent it to another group.
 * The rows around it are then still the ones to read next. It moves once another is chosen.
 */
export function useHeldPlace(queue: Change[], groupOf: GroupOf, selected: string | null) {
  const [held, setHeld] = useState<{ id: string; group: string; above: string[] } | null>(null)
  const position = queue.findIndex(({ id }) => id === selected)
  const change = queue[position]
  if (change && held?.id !== change.id)
    setHeld({ id: change.id, group: groupOf(change), above: queue.slice(0, position).map(({ id }) => id) })
  if (!change || held?.id !== change.id || held.group === groupOf(change)) return { queue, groupOf }

  const others = queue.toSpliced(position, 1)
  const before = (other: Change) =>
    groupOf(other) === held.group
      ? held.above.includes(other.id)
      : groups.indexOf(groupOf(other)) < groups.indexOf(held.group)
  return {
    queue: others.toSpliced(others.findLastIndex(before) + 1, 0, change),
    groupOf: (other: Change) => (other.id === held.id ? held.group : groupOf(other)),
  }
}
