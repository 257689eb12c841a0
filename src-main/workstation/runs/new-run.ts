import { randomUUID } from 'node:crypto'
import type { Project } from '../../core/project.ts'
import type { Run } from '../../core/run.ts'

export function newRun(
  kind: Run['kind'],
  { id, name, path }: Project,
  requester: string,
  request: string | null,
): Run {
  return {
    id: randomUUID(),
    kind,
    project: { id, name, path },
    requester,
    request,
    startedAt: new Date().toISOString(),
    endedAt: null,
    end: null,
    progress: { phase: 'scan', label: 'Starting' },
    summary: '',
    notices: [],
    findings: [],
    changes: [],
    tests: { before: null, after: null },
    testCheck: null,
    checked: [],
    engines: [],
    filesScanned: 0,
    leftOut: [],
    model: null,
    usage: { inputTokens: 0, outputTokens: 0 },
    plan: null,
    awaitingPlanConfirmation: false,
  }
}
