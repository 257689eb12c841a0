import type { Change } from '../core/change.ts'
import { decide } from '../core/decisions/decide.ts'
import { type Facts, isByAgent } from '../core/decisions/facts.ts'
import { matchPathRules } from '../core/decisions/path-rules.ts'
import type { Evidence } from '../core/evidence.ts'
import { Refusal } from '../core/refusal.ts'
import { checkRevision } from '../core/revision-rules.ts'
import { decodeRevision, type EncodedRevision } from '../core/revision.ts'
import type { Context } from '../use-case/use-case.ts'
import { summariseEvidence } from './evidence.ts'
import { gatherFacts } from './gather-facts.ts'
import { maskerFor } from './masking.ts'
import { readSituation } from './situation.ts'

type Decidable = Pick<Change, 'project' | 'author'> & {
  revision: EncodedRevision
  evidence: Evidence | null
  modelRisk?: Facts['modelRisk'] | undefined
}

const localPolicy = async ({ store }: Context, project: Change['project']) =>
  (await readSituation(store.db, false)).policyOf(project?.id)

/** What this computer's own policy says, for the server to weigh against the team's. */
export async function decideLocally(sent: Decidable, context: Context): Promise<Facts['local']> {
  const revision = decodeRevision(sent.revision)
  checkRevision(revision)
  const content = await gatherFacts(revision, (await maskerFor(context)).mask)
  const facts: Facts = {
    ...content,
    engines: [sent.author.engine],
    byAgent: isByAgent(sent.author, context.actor),
    bare: revision.barePatch !== null || sent.project === null,
    evidence: sent.evidence && summariseEvidence(sent.evidence, content, context.actor),
    modelRisk: sent.modelRisk ?? null,
    local: null,
  }
  const { mode, score, approvalsNeeded } = decide(facts, await localPolicy(context, sent.project))
  return { mode, score, approvalsNeeded }
}

/** Someone else's change was never decided here, so this computer's deny rules have their say now. */
export async function refuseLocallyDenied(
  { project }: Change,
  paths: string[],
  context: Context,
): Promise<void> {
  const { policy } = await localPolicy(context, project)
  const denied = matchPathRules(policy.pathRules, paths).find(({ effect }) => effect === 'deny')
  if (!denied) return
  throw new Refusal(
    'conflict',
    `This computer's own policy denies ${denied.paths[0]} (${denied.glob}), so nothing was written. ${denied.reason}`,
  )
}
