import { useRef, useState } from 'react'
import type { AuditFilter } from '../../src-main/core/audit/audit-event.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useArchive } from './store.ts'

type Events = RequestOutput<'audit.list'>

const PAGE = 200

/**
 * The log from its newest event, or from `upTo`, a page at a time. It follows new events until the reader
 * settles on it, and then holds still so that no row moves under them.
 */
export function useEvents(filter: AuditFilter, upTo: number | null) {
  const archive = useArchive()
  const newest = useQuery('audit.list', {
    ...filter,
    archive,
    before: upTo ? upTo + 1 : undefined,
    limit: PAGE,
  })
  const [held, setHeld] = useState<Events | null>(null)
  const asked = useRef<Events | null>(null)
  const shown = held ?? newest.data

  async function loadOlder() {
    if (!shown?.next || asked.current === shown) return
    asked.current = shown
    setHeld(shown)
    const older = await call('audit.list', { ...filter, archive, before: shown.next, limit: PAGE })
    setHeld({ events: [...shown.events, ...older.events], next: older.next })
  }

  return {
    query: { ...newest, data: shown },
    /** There are events newer than those shown. */
    behind: shown?.events[0]?.hash !== newest.data?.events[0]?.hash,
    loadOlder: () => void attempt(loadOlder),
    hold: () => setHeld((current) => current ?? shown ?? null),
  }
}
