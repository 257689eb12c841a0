import { count, firstFew } from '../words.ts'
import { modes, type Decision, type Guardrail, type GuardrailId, type MatchedRule } from './decision.ts'
import { pathsOf, proofOf, type Facts } from './facts.ts'
import { checkGuardrails, placesOf, proofSummary } from './guardrails.ts'
import { matchPathRules } from './path-rules.ts'
import type { Policy, PolicyVersion } from './policy.ts'
import { riskFactors } from './risk.ts'
import { strengthReasons, survivorsSummary } from './strength-rules.ts'

export type PolicyInForce = Pick<PolicyVersion, 'version' | 'policy'>

type Ruling = Pick<Decision, 'mode' | 'approvalsNeeded' | 'rationale'>

const forcingApproval: GuardrailId[] = [
  'shortcut',
  'protected_path',
  'destructive_command',
  'secret',
  'tests_touched',
]

const when = (condition: boolean, reason: string): string[] => (condition ? [reason] : [])

const denials = (rules: MatchedRule[]): string[] =>
  rules
    .filter((rule) => rule.effect === 'deny')
    .map(({ glob, paths, reason }) => `The rule ${glob} denies ${firstFew(paths)}. ${reason}`.trim())

function reasonsForApproval(facts: Facts, policy: Policy, score: number, failed: Guardrail[]): string[] {
  const { gaming } = facts.inspection
  return [
    ...failed.filter(({ id }) => forcingApproval.includes(id)).map(({ summary }) => summary),
    ...when(proofOf(facts) === 'untested' || proofOf(facts) === 'failing', proofSummary(facts)),
    ...when(gaming.length > 0, `The source is flagged for gaming tests: ${placesOf(gaming)}.`),
    ...when(
      facts.commands.length > 0,
      `It runs ${count(facts.commands.length, 'command')}, which undo can't take back.`,
    ),
    ...when(
      score >= policy.approvalFrom,
      `The score is ${score}; from ${policy.approvalFrom} a change needs approval.`,
    ),
  ]
}

function reasonsForWarning(facts: Facts, policy: Policy, score: number, failed: Guardrail[]): string[] {
  return [
    ...failed.map(({ summary }) => summary),
    ...when(
      facts.engines.includes('repair'),
      'It was found by search, so it may fit the tests and still be wrong.',
    ),
    ...when(
      facts.evidence?.scope === 'provisional',
      'The evidence is provisional: the full suite has not run.',
    ),
    ...when(facts.evidence?.reportedByAgent === true, "The evidence is an agent's own report."),
    ...when(facts.bare, 'It came without its project, so it is judged only on what the patch shows.'),
    ...when(
      score >= policy.autoApproveBelow,
      `The score is ${score}; only one below ${policy.autoApproveBelow} is approved automatically.`,
    ),
  ]
}

function rulingOn(
  facts: Facts,
  policy: Policy,
  score: number,
  rules: MatchedRule[],
  failed: Guardrail[],
): Ruling {
  const denied = denials(rules)
  if (denied.length > 0) return { mode: 'blocked', approvalsNeeded: 0, rationale: denied }

  const strength = strengthReasons(facts, policy)
  const forApproval = [...reasonsForApproval(facts, policy, score, failed), ...strength.approval]
  if (forApproval.length > 0) {
    const dual = score >= policy.dualApprovalFrom
    const twoPeople = `From a score of ${policy.dualApprovalFrom}, two different people must approve.`
    return {
      mode: 'approval_required',
      approvalsNeeded: dual ? 2 : 1,
      rationale: [...strength.warning, ...forApproval, ...when(dual, twoPeople)],
    }
  }

  const survivors = survivorsSummary(facts)
  const toNote = survivors ? [survivors] : []
  const forWarning = [...strength.warning, ...reasonsForWarning(facts, policy, score, failed)]
  if (forWarning.length > 0)
    return { mode: 'warning', approvalsNeeded: 0, rationale: [...forWarning, ...toNote] }

  const low = `The score is ${score}, below ${policy.autoApproveBelow}, and every guardrail passes.`
  return { mode: 'auto_approved', approvalsNeeded: 0, rationale: [low, proofSummary(facts), ...toNote] }
}

function stricterOf(server: Decision, local: NonNullable<Facts['local']>): Decision {
  const mode = modes.indexOf(local.mode) > modes.indexOf(server.mode) ? local.mode : server.mode
  const approvalsNeeded =
    mode === 'approval_required' ? Math.max(1, local.approvalsNeeded, server.approvalsNeeded) : 0
  const points = local.score - server.score
  const gap = {
    id: 'workstation',
    label: 'The workstation scored it higher',
    points,
    detail: `It scored ${local.score}`,
  }
  const overruled = mode !== server.mode || approvalsNeeded !== server.approvalsNeeded
  const stands = `The workstation's own decision is stricter (${local.mode}, score ${local.score}), and stands.`
  return {
    ...server,
    mode,
    approvalsNeeded,
    score: Math.max(local.score, server.score),
    factors: points > 0 ? [...server.factors, gap] : server.factors,
    rationale: overruled
      ? [stands, ...(server.mode === 'auto_approved' ? [] : server.rationale)]
      : server.rationale,
    sides: {
      local: { mode: local.mode, score: local.score },
      server: { mode: server.mode, score: server.score },
    },
  }
}

export function decide(facts: Facts, { policy, version }: PolicyInForce): Decision {
  const matchedRules = matchPathRules(policy.pathRules, pathsOf(facts))
  const guardrails = checkGuardrails(facts, policy, matchedRules)
  const factors = riskFactors(facts, policy, matchedRules)
  const score = factors.reduce((sum, { points }) => sum + points, 0)
  const failed = guardrails.filter(({ passed }) => !passed)
  const ruling = rulingOn(facts, policy, score, matchedRules, failed)
  const decision = { ...ruling, score, factors, matchedRules, guardrails, policyVersion: version }
  return facts.local ? stricterOf(decision, facts.local) : decision
}
