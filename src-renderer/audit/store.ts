import { create } from 'zustand'
import type { AuditAction, AuditFilter } from '../../src-main/core/audit/audit-event.ts'
import { useNavigation } from '../shell/navigation.ts'

const HOUR_MS = 60 * 60 * 1000

export const periods = {
  any: { label: 'Any time', hours: null },
  hour: { label: 'Last hour', hours: 1 },
  day: { label: 'Last 24 hours', hours: 24 },
  week: { label: 'Last 7 days', hours: 7 * 24 },
  month: { label: 'Last 30 days', hours: 30 * 24 },
  days: { label: 'Between days…', hours: null },
}

/** The filter as it stands in its fields, where '' means any. */
export interface Fields {
  view: NonNullable<AuditFilter['view']>
  search: string
  projectId: string
  actor: string
  action: AuditAction | ''
  period: keyof typeof periods
  /** When a period such as the last hour began. It is fixed once chosen, so that pages line up. */
  since: string
  firstDay: string
  lastDay: string
}

const blank: Fields = {
  view: 'full',
  search: '',
  projectId: '',
  actor: '',
  action: '',
  period: 'any',
  since: '',
  firstDay: '',
  lastDay: '',
}

export const useFields = create<Fields>(() => blank)

export function setPeriod(period: Fields['period']): void {
  const { hours } = periods[period]
  const since = hours === null ? '' : new Date(Date.now() - hours * HOUR_MS).toISOString()
  useFields.setState({ period, since, firstDay: '', lastDay: '' })
}

export const dropFocus = () => useNavigation.setState({ auditFocus: null })

export function clearFilter(): void {
  useFields.setState(({ view }) => ({ ...blank, view }))
  dropFocus()
}

const useLog = create<{ archive: string | undefined; present: string | null }>(() => ({
  archive: undefined,
  present: null,
}))

/** The archive that the pane shows in place of the present log. */
export const useArchive = () => useLog((log) => log.archive)

export function showArchive(archive: string | undefined): void {
  useLog.setState({ archive })
  clearFilter()
}

/** A filter names one log's people and projects, so it goes when a reset or another gate brings a new log. */
export function notePresentLog(present: string): void {
  const before = useLog.getState().present
  useLog.setState({ present })
  if (before === null || before === present) return
  useLog.setState({ archive: undefined })
  useFields.setState(blank)
}

export function showEvent(seq: number): void {
  useFields.setState({ ...blank, search: `#${seq}` })
  dropFocus()
}

// A timeline that an earlier filter had thinned would mislead.
useNavigation.subscribe(({ auditFocus }, previous) => {
  if (!auditFocus || auditFocus === previous.auditFocus) return
  useFields.setState(blank)
  if (previous.pane !== 'audit') useLog.setState({ archive: undefined })
})

/** A search such as "#120" goes to that event. */
export const eventNumberIn = (search: string): number | null =>
  Number(/^#(\d{1,9})$/.exec(search)?.[1]) || null

/** The list shows local times, so a day is the local one. */
function momentOf(day: string, time: string): string {
  return day && (new Date(`${day}T${time}`).toJSON() ?? '')
}

export function filterOf(fields: Fields, focus: Pick<AuditFilter, 'changeId' | 'runId'> | null): AuditFilter {
  const { view, search, projectId, actor, action, since, firstDay, lastDay } = fields
  const parts = {
    ...focus,
    projectId,
    actor,
    action,
    from: since || momentOf(firstDay, '00:00:00'),
    to: momentOf(lastDay, '23:59:59.999'),
    search: eventNumberIn(search) ? '' : search,
    view: view === 'full' ? '' : view,
  }
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value))
}
