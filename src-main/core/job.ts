import type { Door } from './actor.ts'
import type { Progress, Run } from './run.ts'

/** The runs that follow a change's verdict. `total` is null until it is known. */
export interface MutantsProgress {
  changeId: string
  seeks: 'survivors' | 'culprit' | 'differences'
  done: number
  total: number | null
}

/** Work that some process is doing in a folder, as every process sees it. A run's job has the run's id. */
export interface Job {
  id: string
  kind: Run['kind'] | 'proof' | 'mutants'
  project: Run['project']
  requester: string
  door: Door
  pid: number
  startedAt: string
  progress: Progress | null
  mutants?: MutantsProgress
  /** How often its run was stored, so that a follower knows when to read that again. */
  saves: number
}

/** What one process may ask of another's job. */
export type Order =
  | { kind: 'cancel' }
  | { kind: 'confirmPlan' }
  | { kind: 'answer'; questionId: string; optionId?: string | undefined }
  | { kind: 'steer'; text: string }

export const isRun = ({ kind }: Pick<Job, 'kind'>): boolean => kind === 'review' || kind === 'task'

const places: Record<Door, string> = {
  desktop: 'in the app',
  cli: 'in a terminal',
  editor: 'in an editor',
  http: 'over HTTP',
  mcp: 'over MCP',
}

/** Such as "lead in a terminal". */
export const whoAndWhere = (actorId: string, door: Door): string => `${actorId} ${places[door]}`

const names: Record<Job['kind'], string> = {
  review: 'Review',
  task: 'Task',
  proof: 'Proof',
  mutants: 'Mutants',
}

export const jobTitle = ({ kind, requester, door }: Job): string =>
  `${names[kind]}, started by ${whoAndWhere(requester, door)}`

export const followUpLabels: Record<MutantsProgress['seeks'], string> = {
  survivors: 'Trying mutants',
  differences: 'Comparing its behaviour with the old code',
  culprit: 'Looking for the hunks that make it fail',
}
