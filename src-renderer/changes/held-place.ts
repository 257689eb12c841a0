import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'

/**
 * What awaits the actor, with the selected change kept in its place though their vote has taken it out. The rows
 * around it are then still the ones to read next. It moves once another is chosen.
 */
export function useHeldPlace(awaiting: Change[], selected: Change | undefined): Change[] {
  const [held, setHeld] = useState<{ id: string; position: number } | null>(null)
  const position = awaiting.findIndex(({ id }) => id === selected?.id)
  if (selected && position >= 0) {
    if (held?.id !== selected.id || held.position !== position) setHeld({ id: selected.id, position })
  } else if (selected && held?.id === selected.id) return awaiting.toSpliced(held.position, 0, selected)
  else if (held) setHeld(null)
  return awaiting
}
