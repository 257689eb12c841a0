import type { Change } from '../core/change.ts'
import { decide } from '../core/decisions/decide.ts'
import type { Facts } from '../core/decisions/facts.ts'
import { matchPathRules } from '../core/decisions/path-rules.ts'
import type { Evidence } from '../core/evidence.ts'
import { Refusal } from '../core/refusal.ts'
import { checkRevision } from '../core/revision-rules.ts'
import { decodeRevision, type EncodedRevision } from '../core/revision.ts'
import { summariseEvidence } from '../gate/evidence.ts'
import { gatherFacts } from '../gate/gather-facts.ts'
import { gateUseCases } from '../gate/index.ts'
import { maskerFor } from '../gate/masking.ts'
import { readSituation } from '../gate/situation.ts'
import { type Context, parseInput } from '../use-case/use-case.ts'
import type { TeamLink } from './link.ts'

/** Just under the five minutes after which Node's fetch gives up by itself. */
const LONG_MS = 290_000

const waiting = ['audit.head', 'audit.verify', 'change.events', 'change.wait', 'plan.make', 'plan.show']

type Decidable = Pick<Change, 'project' | 'author'> & {
  revision: EncodedRevision
  evidence: Evidence | null
  modelRisk?: Facts['modelRisk'] | undefined
}

const localPolicy = async ({ store }: Context, project: Change['project']) =>
  (await readSituation(store.db, false)).policyOf(project?.id)

/** What this computer's own policy says, for the server to weigh against the team's. */
async function localDecision(sent: Decidable, context: Context): Promise<Facts['local']> {
  const revision = decodeRevision(sent.revision)
  checkRevision(revision)
  const content = await gatherFacts(revision, (await maskerFor(context)).mask)
  const facts: Facts = {
    ...content,
    engines: [sent.author.engine],
    bare: revision.barePatch !== null || sent.project === null,
    evidence: sent.evidence && summariseEvidence(sent.evidence, content, context.actor),
    modelRisk: sent.modelRisk ?? null,
    local: null,
  }
  const { mode, score, approvalsNeeded } = decide(facts, await localPolicy(context, sent.project))
  return { mode, score, approvalsNeeded }
}

/** Someone else's change was never decided here, so this computer's deny rules have their say now. */
async function refuseLocallyDenied({ project }: Change, paths: string[], context: Context): Promise<void> {
  const { policy } = await localPolicy(context, project)
  const denied = matchPathRules(policy.pathRules, paths).find(({ effect }) => effect === 'deny')
  if (!denied) return
  throw new Refusal(
    'conflict',
    `This computer's own policy denies ${denied.paths[0]} (${denied.glob}), so nothing was written. ${denied.reason}`,
  )
}

/** The input, with what only the workstation can add to it. */
async function completed(link: TeamLink, name: string, input: unknown, context: Context): Promise<unknown> {
  const show = (id: string) => link.call<Change>('change.show', { id })
  switch (name) {
    case 'gate.submit': {
      const sent = parseInput(gateUseCases[name].input, input)
      return { ...sent, localDecision: await localDecision(sent, context) }
    }
    case 'gate.attachEvidence': {
      const { id, evidence } = parseInput(gateUseCases[name].input, input)
      const revision = await link.call<EncodedRevision>('change.revision', { id })
      const sent = { ...(await show(id)), revision, evidence }
      return { id, evidence, localDecision: await localDecision(sent, context) }
    }
    case 'gate.lease': {
      const terms = parseInput(gateUseCases[name].input, input)
      const paths = terms.files.map(({ path }) => path)
      if (terms.kind === 'apply') await refuseLocallyDenied(await show(terms.changes[0]!.id), paths, context)
      return terms
    }
    case 'change.approve':
    case 'change.reject':
    case 'change.requestChanges': {
      // A server takes no vote without a digest. On the command line, none means the latest.
      const vote = parseInput(gateUseCases[name].input, input)
      return { ...vote, digest: vote.digest ?? (await show(vote.id)).digest }
    }
    default:
      return input
  }
}

/** Runs a shared use case on the server, which checks the role and logs a refusal itself. */
export async function callTeam(
  link: TeamLink,
  name: string,
  input: unknown,
  context: Context,
): Promise<unknown> {
  if (name === 'actor.me') return link.whoAmI()
  const body = (await completed(link, name, input, context)) ?? {}
  // Only waiting is ever cut short: a write that was sent is always heard out.
  if (!waiting.includes(name))
    return link.call(name, body, name === 'gate.submit' ? { timeLimitMs: LONG_MS } : {})
  return link.call(name, body, { timeLimitMs: LONG_MS, signal: context.signal })
}
