import { isOpen } from '../../../core/approvals/change-state.ts'
import type { Change } from '../../../core/change.ts'
import type { CheckResult } from '../../../core/check.ts'
import type { Call } from '../../../host/use-cases.ts'
import { commentText, standing } from '../../cli/change-text.ts'
import type * as Contract from '../contract.ts'
import { fileView } from './files.ts'
import { riskView } from './risk.ts'
import { verdictView } from './verdict.ts'

function refusalsOf({ refusals, work, bare }: Change): Contract.Change['refusals'] {
  const { approve, reject, request_changes: requestChanges, skip, apply, undo, revise } = refusals
  const noAgent = work ? 'This is work in the folder. Edit it there, and prove it again.' : null
  const reply =
    revise ?? noAgent ?? (bare ? 'It came without its project. Prove it in a folder first.' : null)
  return { approve, reject, requestChanges, skip, apply, undo, reply }
}

export function changeView(change: Change, checks: CheckResult[] = []): Contract.Change {
  return {
    id: change.id,
    digest: change.digest,
    revision: change.revision,
    projectId: change.project?.id ?? null,
    projectName: change.project?.name ?? null,
    runId: change.runId,
    title: change.title,
    reason: change.reason,
    author: change.author.name,
    requester: change.requester,
    status: change.status,
    standing: standing(change),
    open: isOpen(change),
    stale: change.stale,
    inPlace: change.work !== null,
    files: change.files.map(fileView),
    commands: change.commands,
    dependsOn: change.dependsOn,
    verdict: verdictView(change, checks),
    risk: riskView(change.decision),
    requirements: change.requirements.map(({ label, detail, met }) => ({
      label,
      text: detail,
      tone: met ? 'good' : 'warning',
    })),
    comments: change.comments.map((comment) => ({ label: '', text: commentText(comment), tone: 'neutral' })),
    refusals: refusalsOf(change),
    updatedAt: change.updatedAt,
  }
}

/** With what the failing tests and checks said, which takes another read. */
export async function fullChangeView(call: Call, change: Change): Promise<Contract.Change> {
  const failed = change.evidence?.checks.some(({ outcome }) => outcome !== 'passed')
  return changeView(change, failed ? (await call('change.evidence', { id: change.id }))?.checks : [])
}
