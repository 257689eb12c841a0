import { lostTests, type Verdict } from '../evidence.ts'
import { describeFault } from '../faults.ts'
import { failingTests } from '../test-groups.ts'
import { count, firstFew } from '../words.ts'
import type { Guardrail, GuardrailId, Hit, MatchedRule } from './decision.ts'
import { changedLines, countedFiles, proofOf, weighedFiles, type Facts } from './facts.ts'
import type { Policy } from './policy.ts'
import { coverageGuardrail, shortcutGuardrail } from './strength-rules.ts'

const labels = {
  protected_path: 'Protected paths',
  destructive_command: 'Destructive commands',
  secret: 'Secrets',
  tests_touched: 'Existing tests',
  blast_radius: 'Files changed',
  diff_size: 'Lines changed',
  verification: 'Verification',
} satisfies Partial<Record<GuardrailId, string>>

type Labelled = keyof typeof labels

export const placeOf = ({ path, line, command, detail }: Hit): string =>
  path ? `${path}${line ? `:${line}` : ''}` : (command ?? detail)

export const placesOf = (hits: readonly Hit[]): string => firstFew([...new Set(hits.map(placeOf))])

function noHits(id: Labelled, hits: Hit[], clean: string, found: string): Guardrail {
  const passed = hits.length === 0
  return { id, label: labels[id], passed, summary: passed ? clean : `${found}: ${placesOf(hits)}.`, hits }
}

function withinLimit(id: Labelled, amount: number, unit: string, limit: number): Guardrail {
  const passed = amount <= limit
  const summary = `It changes ${count(amount, unit)}, ${passed ? 'within' : 'over'} the limit of ${limit}.`
  return { id, label: labels[id], passed, summary, hits: [] }
}

/** Tests are counted here, since this is shown three times over, and the proof's own reasons name them. */
function whatFails(verdict: Verdict): string[] {
  const [regressed, vanished] = [verdict.regressed.length, lostTests(verdict).length]
  if (regressed + vanished === 0) return verdict.reasons.slice(0, 1)
  const { broken, addedFailing } = failingTests(verdict)
  return [
    ...verdict.faults.slice(0, 1).map(describeFault),
    ...(broken.length > 0 ? [`${count(broken.length, 'test')} broke.`] : []),
    ...(addedFailing.length > 0
      ? [`${count(addedFailing.length, 'new test fails', 'new tests fail')}.`]
      : []),
    ...(vanished > 0
      ? [`${count(vanished, 'test is', 'tests are')} no longer reported, or newly skipped.`]
      : []),
  ]
}

export function proofSummary(facts: Facts): string {
  if (!facts.evidence) {
    return facts.bare ? 'It came without its project, so no check has run.' : 'The checks were skipped.'
  }
  const { verdict } = facts.evidence
  const { proof, fixed, reasons } = verdict
  if (proof === 'proven')
    return `${count(fixed.length, 'failing test now passes', 'failing tests now pass')}.`
  if (proof === 'passing') return 'Nothing regressed, and no test proves a fix.'
  if (proof === 'failing') return ['The checks fail with it.', ...whatFails(verdict)].join(' ')
  return ['No test could run.', ...reasons.slice(0, 1)].join(' ')
}

function verification(facts: Facts): Guardrail {
  const verdict = facts.evidence?.verdict
  const { broken, addedFailing } = failingTests(verdict ?? { regressed: [], added: [] })
  const vanished = verdict ? lostTests(verdict) : []
  return {
    id: 'verification',
    label: labels.verification,
    passed: ['proven', 'passing'].includes(proofOf(facts)),
    summary: proofSummary(facts),
    hits: [
      ...broken.map((test) => ({ detail: `Regressed: ${test}` })),
      ...addedFailing.map((test) => ({ detail: `New and failing: ${test}` })),
      ...vanished.map((test) => ({ detail: `Vanished or newly skipped: ${test}` })),
    ],
  }
}

/** The files in which existing tests or their settings change; failing that, the tests themselves. */
export function testsTouched(facts: Facts): Hit[] {
  const { rewritten = [], retired = [] } = facts.evidence?.verdict ?? {}
  const files = weighedFiles(facts)
    .filter((file) => file.test === 'existing')
    .map(({ path, kind }) => ({
      path,
      detail: `It affects how existing tests run or what they expect (${kind}).`,
    }))
  const tests = [...rewritten.map((id) => `Rewritten: ${id}`), ...retired.map((id) => `Retired: ${id}`)]
  return files.length > 0 ? files : tests.slice(0, 50).map((detail) => ({ detail }))
}

export function checkGuardrails(facts: Facts, policy: Policy, rules: MatchedRule[]): Guardrail[] {
  const ruled = rules.flatMap(({ glob, effect, reason, paths }) =>
    paths.map((path) => ({
      path,
      detail: `${effect === 'deny' ? 'Denied' : 'Protected'} by ${glob}. ${reason}`.trim(),
    })),
  )
  const { destructive, secrets } = facts.inspection
  return [
    noHits('protected_path', ruled, 'No path rule matches.', 'It touches a protected path'),
    noHits('destructive_command', destructive, 'No destructive command.', 'It holds a destructive command'),
    noHits('secret', secrets, 'No secret is added.', 'It adds a secret'),
    noHits(
      'tests_touched',
      testsTouched(facts),
      'No existing test or test setting is rewritten.',
      'It changes tests or their settings',
    ),
    withinLimit('blast_radius', countedFiles(facts).length, 'file', policy.maxFiles),
    withinLimit('diff_size', changedLines(facts), 'line', policy.maxChangedLines),
    verification(facts),
    coverageGuardrail(facts),
    shortcutGuardrail(facts),
  ]
}
