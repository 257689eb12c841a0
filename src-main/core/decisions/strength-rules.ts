// What a change's tests did not see, as the policy weighs it.
import type { Shortcut } from '../evidence.ts'
import { describeMissed, describeSurvivor, rangeText } from '../strength.ts'
import { count, firstFew } from '../words.ts'
import type { Guardrail } from './decision.ts'
import { type Facts, proofOf, withShortcuts } from './facts.ts'
import type { Policy } from './policy.ts'

const MOST_HITS = 50

/** How strictly a reason rules: someone must approve the change, or read it first. */
export type Reasons = Record<'approval' | 'warning', string[]>

const passes = (facts: Facts) => proofOf(facts) === 'proven' || proofOf(facts) === 'passing'

export const shortcutsOf = ({ evidence, inspection }: Facts): Shortcut[] =>
  withShortcuts(evidence?.verdict.shortcuts ?? [], inspection.shortcuts)

export const linesNotRun = ({ evidence }: Facts): string[] =>
  evidence?.verdict.coverage?.notRun.map(rangeText) ?? []

/** It holds for a change whose tests ran. Where none did, its proof already says so. */
export const isUnmeasured = (facts: Facts): boolean =>
  passes(facts) && (!facts.evidence?.verdict.coverage || facts.evidence.verdict.unmeasured.length > 0)

export const missedTests = ({ evidence, byAgent }: Facts): string[] =>
  byAgent ? (evidence?.verdict.missed ?? []) : []

const ranUnsandboxed = ({ evidence }: Facts): boolean =>
  evidence?.checks.some(({ sandbox, sandboxOff }) => sandbox === 'none' && !sandboxOff) ?? false

export function shortcutGuardrail(facts: Facts): Guardrail {
  const shortcuts = shortcutsOf(facts)
  const [first] = shortcuts
  const more = shortcuts.length > 1 ? ` It takes ${shortcuts.length - 1} more.` : ''
  return {
    id: 'shortcut',
    label: 'Shortcuts',
    passed: !first,
    summary: first
      ? `It takes a shortcut at ${first.path}:${first.line}. ${first.reason}${more}`
      : 'No shortcut was found.',
    hits: shortcuts.slice(0, MOST_HITS).map(({ path, line, reason }) => ({ path, line, detail: reason })),
  }
}

function coverageSummary(facts: Facts): string {
  const { coverage = null, unmeasured = [] } = facts.evidence?.verdict ?? {}
  const notRun = linesNotRun(facts)
  const gaps = [
    ...(notRun.length > 0 ? [`No passing test runs ${firstFew(notRun)}.`] : []),
    ...(unmeasured.length > 0
      ? [`Coverage could not be measured for ${firstFew(unmeasured.map(({ path }) => path))}.`]
      : []),
  ]
  if (gaps.length > 0) return gaps.join(' ')
  if (!coverage) return 'Coverage was not measured.'
  return coverage.changed > 0 ? 'A passing test runs every changed line.' : 'It changes no executable line.'
}

export function coverageGuardrail(facts: Facts): Guardrail {
  const { coverage = null, unmeasured = [] } = facts.evidence?.verdict ?? {}
  const hits = [
    ...(coverage?.notRun ?? []).map(({ path, from, to }) => ({
      path,
      line: from,
      detail: `No passing test runs ${to > from ? `lines ${from} to ${to}` : 'this line'}.`,
    })),
    ...unmeasured.map(({ path, reason }) => ({ path, detail: reason })),
  ]
  return {
    id: 'coverage',
    label: 'Changed lines are run',
    passed: coverage !== null && hits.length === 0,
    summary: coverageSummary(facts),
    hits: hits.slice(0, MOST_HITS),
  }
}

function changesCode({ evidence }: Facts): boolean {
  const { coverage, unmeasured = [] } = evidence?.verdict ?? {}
  return coverage?.changed !== 0 || unmeasured.length > 0
}

/** What the mutants show against a change, or null. */
export function survivorsSummary({ evidence }: Facts): string | null {
  const survived = evidence?.verdict.mutants?.survived ?? []
  const [first] = survived
  if (!first) return null
  const one = `${first.path}:${first.line}, ${describeSurvivor(first)}`
  return survived.length === 1 ? `In ${one}.` : `${count(survived.length, 'mutant')} survive. In ${one}.`
}

function mutantsShortfall(facts: Facts): string | null {
  const mutants = facts.evidence?.verdict.mutants
  if (!mutants) return changesCode(facts) ? 'Its mutants have not run.' : null
  if (mutants.tried === 0 && mutants.untried > 0) return 'The time ran out before any mutant was tried.'
  return survivorsSummary(facts)
}

/** What the policy's own keys ask for, and the change lacks. */
function unmetDemands(facts: Facts, policy: Policy): string[] {
  if (!passes(facts)) return []
  const coverage = coverageGuardrail(facts)
  const shortfalls = {
    'a test that fails without the change':
      policy.requireProof && proofOf(facts) !== 'proven' && changesCode(facts) && 'It has none.',
    'every changed line to be run': policy.requireCoverage && !coverage.passed && coverage.summary,
    'every mutant to be caught': policy.requireMutantsCaught && mutantsShortfall(facts),
  }
  return Object.entries(shortfalls).flatMap(([demand, lack]) =>
    lack ? [`The policy asks for ${demand}. ${lack}`] : [],
  )
}

/** Beside those that the guardrails give. */
export function strengthReasons(facts: Facts, policy: Policy): Reasons {
  const notRun = facts.byAgent && !policy.requireCoverage ? linesNotRun(facts) : []
  const missed = missedTests(facts)
  return {
    approval: [
      ...(notRun.length > 0 ? [`An agent wrote lines that no passing test runs: ${firstFew(notRun)}.`] : []),
      ...(ranUnsandboxed(facts)
        ? ['Its checks ran with no sandbox, so it could have altered their results.']
        : []),
      ...unmetDemands(facts, policy),
    ],
    warning: missed.length > 0 ? [describeMissed(missed)] : [],
  }
}
