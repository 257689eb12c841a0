import { z } from 'zod'
import { behaviourSentence, describeDifference, describeNotCompared } from '../../core/behaviour.ts'
import type { Change } from '../../core/change.ts'
import type { Evidence, Verdict } from '../../core/evidence.ts'
import { feedbackFor, strengthSentences, weakSpots } from '../../core/strength.ts'
import { changeId } from '../../gate/inputs.ts'
import { useCases } from '../../host/all-use-cases.ts'
import type { UseCaseName } from '../../host/use-cases.ts'

const OUTPUT_CHARACTERS = 8000
const TESTS_SHOWN = 30

interface Tool {
  useCase: UseCaseName
  description: string
  input: z.ZodObject
  readOnly: boolean
  /** A model reads the answer, so it gets what it can act on and no more. */
  shape: (output: never) => object
}

const tool = (useCase: UseCaseName, shape: Tool['shape'], more: Partial<Tool> = {}): Tool => ({
  useCase,
  shape,
  description: useCases[useCase].summary,
  input: useCases[useCase].input as z.ZodObject,
  readOnly: useCases[useCase].needs === 'read_own',
  ...more,
})

function pick<T, Key extends keyof T>(whole: T, ...keys: Key[]) {
  return Object.fromEntries(keys.map((key) => [key, whole[key]])) as Pick<T, Key>
}

const caseKinds = [
  'fixed',
  'added',
  'rewritten',
  'rewrites',
  'moved',
  'vanished',
  'retired',
  'regressed',
] as const

/** The first tests of each kind. `get_evidence` has them all. */
const briefCases = (verdict: Verdict) =>
  Object.fromEntries(caseKinds.map((kind) => [kind, verdict[kind].slice(0, TESTS_SHOWN)]))

const briefStrength = (verdict: Verdict) => ({
  summary: strengthSentences(verdict).join(' '),
  weakSpots: weakSpots(verdict).slice(0, TESTS_SHOWN),
  nextStep: feedbackFor(verdict),
})

const briefBehaviour = ({ behaviour }: Verdict) =>
  behaviour && {
    summary: behaviourSentence({ behaviour }),
    differences: behaviour.differences.slice(0, TESTS_SHOWN).map(describeDifference),
    notCompared: behaviour.notCompared.slice(0, TESTS_SHOWN).map(describeNotCompared),
  }

const briefChange = (change: Change) => ({
  ...pick(change, 'id', 'title', 'status', 'stale', 'revision', 'digest', 'project', 'bare', 'proof'),
  ...pick(change, 'files', 'commands', 'approvals', 'comments'),
  proofReasons: change.evidence?.verdict.reasons ?? [],
  tests: change.evidence && briefCases(change.evidence.verdict),
  strength: change.evidence && briefStrength(change.evidence.verdict),
  behaviour: change.evidence && briefBehaviour(change.evidence.verdict),
  decision: pick(
    change.decision,
    'mode',
    'score',
    'approvalsNeeded',
    'rationale',
    'matchedRules',
    'guardrails',
  ),
  stillNeeded: change.requirements.filter(({ met }) => !met).map(({ detail }) => detail),
})

function briefEvidence(evidence: Evidence | null) {
  const checks = evidence?.checks.map(({ tests, output, ...check }) => ({
    ...check,
    failedTests: tests.filter(({ status }) => status === 'failed').slice(0, TESTS_SHOWN),
    endOfOutput: output.slice(-OUTPUT_CHARACTERS),
  }))
  return { evidence: evidence && { ...evidence, checks } }
}

const briefList = (changes: Change[]) => ({
  changes: changes.map((change) => pick(change, 'id', 'title', 'status', 'proof', 'updatedAt')),
})

const waiting = {
  waitSeconds: z
    .number()
    .min(0)
    .max(3600)
    .optional()
    .describe('Answer with the status "proving" if the checks are still running by then'),
}

const IF_SLOW =
  'If the call times out, or answers with the status "proving", the checks go on: call it again with the same arguments to get their result.'

const submission = useCases['patch.submit'].input
  .pick({
    title: true,
    patch: true,
    reason: true,
    commands: true,
    project: true,
  })
  .extend(waiting)

export const tools: Record<string, Tool> = {
  prove_work: tool('work.submit', briefChange, {
    description: `Prove the edits that are in the project's folder, however they were made. The project's tests run in a copy, on the old code and the new, and nothing in the folder is written. Call it when you think you are done, and again after each fix. ${IF_SLOW}`,
    input: useCases['work.submit'].input.partial({ project: true }).extend(waiting),
  }),
  propose_change: tool('patch.submit', briefChange, {
    description: `Send edits that you have not made in the folder, as a patch. ${useCases['patch.submit'].summary} ${IF_SLOW}`,
    input: submission,
  }),
  revise_change: tool('patch.submit', briefChange, {
    description: `Replace the patch of one of your changes. Send the whole patch, not an addition to the last one. It is proved, decided and approved afresh. ${IF_SLOW}`,
    input: submission.partial({ title: true }).extend({ id: changeId }),
  }),
  get_change: tool('change.show', briefChange),
  get_evidence: tool('change.evidence', briefEvidence),
  list_changes: tool('change.list', briefList, {
    input: useCases['change.list'].input.pick({ status: true, limit: true }),
  }),
  wait_for_verdict: tool('change.wait', briefChange),
}
