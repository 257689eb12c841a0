import { setImmediate as yieldTurn } from 'node:timers/promises'
import { z } from 'zod'
import { isRequester, type ChangeState } from '../core/approvals/change-state.ts'
import type { Status } from '../core/change.ts'
import { decide } from '../core/decisions/decide.ts'
import type { Decision } from '../core/decisions/decision.ts'
import { loosenings } from '../core/decisions/policy-rules.ts'
import type { Policy } from '../core/decisions/policy.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { projectId } from './inputs.ts'
import { scopeOf } from './policy-scope.ts'
import { readPolicyText } from './policy.ts'
import { readSituation } from './situation.ts'

type Outcome = Pick<Decision, 'mode' | 'score' | 'approvalsNeeded' | 'rationale'>

export interface Simulation {
  policy: Policy
  /** Each way in which it asks for less than the policy in force. */
  loosened: string[]
  /** How many past changes were decided again. */
  examined: number
  /** Those whose mode or approvals would differ. `before` is the decision that they really got. */
  changes: { id: string; title: string; status: Status; before: Outcome; after: Outcome }[]
}

const MOST_EXAMINED = 2000

const outcomeOf = ({ mode, score, approvalsNeeded, rationale }: Decision): Outcome => ({
  mode,
  score,
  approvalsNeeded,
  rationale,
})

function difference(change: ChangeState, policy: Policy): Simulation['changes'] {
  const { id, title, status, approvals } = change
  const before = outcomeOf(change.decision)
  const after = outcomeOf(decide(change.facts, { policy, version: 0 }))
  const selfApproved = approvals.filter(({ actor }) => isRequester(change, actor)).length
  const losesApproval =
    !policy.requesterMayApprove && selfApproved > 0 && approvals.length - selfApproved < after.approvalsNeeded
  if (losesApproval) after.rationale = [...after.rationale, "Its requester's own approval would not count."]
  const differs = before.mode !== after.mode || before.approvalsNeeded !== after.approvalsNeeded
  return differs || losesApproval ? [{ id, title, status, before, after }] : []
}

export const simulatePolicy = gateUseCase({
  summary: 'Show which past changes a policy would have decided differently, without saving it.',
  attempt: 'simulate a policy',
  needs: 'read',
  input: z.object({ projectId, text: z.string().describe('The policy, as YAML or JSON') }),
  async handler({ text, ...scope }, context): Promise<Simulation> {
    const projectId = await scopeOf(context.store.db, scope)
    const policy = await readPolicyText(text, context)
    const { policyOf } = await readSituation(context.store.db, context.team)
    const past = await readChanges(context.store.db, {
      projectId: projectId ?? undefined,
      limit: MOST_EXAMINED,
    })
    // A new default does not reach a project that has its own policy.
    const governed = past.filter(({ project }) => projectId || policyOf(project?.id).projectId === null)
    const changes: Simulation['changes'] = []
    for (const change of governed) {
      changes.push(...difference(change, policy))
      await yieldTurn()
    }
    return {
      policy,
      loosened: loosenings(policyOf(projectId).policy, policy),
      examined: governed.length,
      changes,
    }
  },
})
