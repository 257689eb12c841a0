import type { Plan } from '../../core/model.ts'
import type { Masker, EditSession } from '../../core/ports.ts'
import type { WorkInput } from './api.ts'
import { ChangeDrafter } from './change-drafter.ts'
import type { FindingLog } from './findings.ts'
import type { ModelSession } from './model-session.ts'
import { ProjectView } from './project-view.ts'

/** Enough for the tools that only read. A planner has no more, since it may come before the project is trusted. */
export interface ReadingContext extends Pick<ToolContext, 'modelSession' | 'masker' | 'view'> {
  readonly editSession: Pick<EditSession, 'workspace' | 'note'> & Partial<Pick<EditSession, 'checks'>>
}

/** All that the tools can reach. It is set before the model speaks, and nothing that it reads can change it. */
export interface ToolContext {
  readonly modelSession: ModelSession
  readonly editSession: EditSession
  readonly masker: Masker
  readonly view: ProjectView
  readonly findings: FindingLog
  readonly drafter: ChangeDrafter
  readonly openedTests: ReadonlySet<string>
}

interface Terms {
  findings: FindingLog
  plan?: Plan | null
  oneChange?: boolean
  openedTests?: string[]
  objection?: WorkInput['objection']
}

export function createToolContext(
  modelSession: ModelSession,
  editSession: EditSession,
  terms: Terms,
): ToolContext {
  const { findings, plan = null, oneChange = false, openedTests, objection } = terms
  const { masker } = modelSession.options
  modelSession.notice = (text) => editSession.note({ kind: 'model', outcome: 'failed', text })
  return {
    modelSession,
    editSession,
    masker,
    view: new ProjectView(editSession.workspace, masker),
    findings,
    drafter: new ChangeDrafter(editSession, findings, {
      oneChange,
      plan,
      objection,
      author: () => modelSession.escalatedTo,
    }),
    openedTests: new Set(openedTests),
  }
}
