import type { Project, WorkStatus } from '../../src-main/core/project.ts'
import type { WorkSource } from '../../src-main/core/revision.ts'
import { useQuery } from '../bridge/use-query.ts'
import { count } from '../components/format.ts'
import { useSession } from '../shell/session.ts'

export interface Choice {
  source: WorkSource
  /** With the source `since`. */
  since?: string
}

export const requestFor = ({ id, path }: Project, choice: Choice) => ({ projectId: id, path, ...choice })

/** What there is to prove. With the source `branch`, that is everything. */
export function useWork(project: Project | null, choice: Choice | null = { source: 'branch' }) {
  const mayAsk = useSession((session) => session.drawn && Boolean(project?.git))
  return useQuery('work.status', mayAsk && project && choice ? requestFor(project, choice) : null, {
    on: 'refresh',
  })
}

export const hasWork = (status: WorkStatus | undefined): status is WorkStatus =>
  status !== undefined && status.kind !== 'none'

/** Widest first. */
export const sources = ['branch', 'uncommitted', 'staged'] as const

/** Given the status of each of `sources`, those that hold work which no wider one equals. */
export function distinctWork(statuses: (WorkStatus | undefined)[]) {
  return sources.flatMap((source, index) => {
    const status = statuses[index]
    const isFirst = statuses.findIndex((other) => other?.digest === status?.digest) === index
    return hasWork(status) && isFirst ? [{ source, status }] : []
  })
}

export const describeWork = ({ kind, files, base }: WorkStatus): string =>
  kind === 'uncommitted' || kind === 'staged'
    ? count(files, `${kind} file`)
    : `${count(files, 'file')} changed since ${base?.name}`
