import type { Plan } from '../core/model.ts'
import type { Masker, Workbench } from '../core/ports.ts'
import type { Channel } from './channel.ts'
import type { FindingLog } from './findings.ts'
import { Keeper } from './keeper.ts'
import { ProjectView } from './project-view.ts'

/** All that the tools can reach. It is set before the model speaks, and nothing that it reads can change it. */
export interface Desk {
  readonly channel: Channel
  readonly bench: Workbench
  readonly masker: Masker
  readonly view: ProjectView
  readonly findings: FindingLog
  readonly keeper: Keeper
  readonly openedTests: ReadonlySet<string>
}

interface Terms {
  findings: FindingLog
  plan?: Plan | null
  oneChange?: boolean
  openedTests?: string[]
}

export function setDesk(channel: Channel, bench: Workbench, terms: Terms): Desk {
  const { findings, plan = null, oneChange = false, openedTests } = terms
  const { masker } = channel.options
  channel.notice = (text) => bench.note({ kind: 'model', outcome: 'failed', text })
  return {
    channel,
    bench,
    masker,
    view: new ProjectView(bench.workspace, masker),
    findings,
    keeper: new Keeper(bench, findings, { oneChange, plan, author: () => channel.escalatedTo }),
    openedTests: new Set(openedTests),
  }
}
