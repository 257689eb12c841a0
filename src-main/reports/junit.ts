import type { Change } from '../core/change.ts'
import type { CheckResult } from '../core/check.ts'
import { type Evidence, lostTests, type Verdict } from '../core/evidence.ts'
import { checkFailure, gist } from '../core/failures.ts'

interface Case {
  name: string
  file?: string | null
  skipped?: boolean
  failure?: { type: string; text: string } | false
}

/** XML 1.0 has no way to write most control characters. */
const escaped = (text: string) =>
  text
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, '')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)

const attributes = (values: Record<string, string | number | null | undefined>) =>
  Object.entries(values)
    .flatMap(([name, value]) =>
      value === null || value === undefined ? [] : ` ${name}="${escaped(String(value))}"`,
    )
    .join('')

const totals = (cases: Case[]) => ({
  tests: cases.length,
  failures: cases.filter(({ failure }) => failure).length,
  errors: 0,
})

function caseXml(suite: string, { name, file, skipped, failure }: Case): string {
  const start = `    <testcase${attributes({ classname: file ?? suite, name, file })}`
  if (!failure) return skipped ? `${start}><skipped/></testcase>` : `${start}/>`
  const { type, text } = failure
  const message = gist(text).split('\n')[0]
  return `${start}><failure${attributes({ type, message })}>${escaped(text)}</failure></testcase>`
}

function casesOf(check: CheckResult, { regressed, stillFailing }: Verdict): Case[] {
  const types = new Map([
    ...stillFailing.map((id) => [id, 'failed-before'] as const),
    ...regressed.map((id) => [id, 'regressed'] as const),
  ])
  const tests = check.tests.map(({ id, name, file, status, message = '' }): Case => {
    // One that fails only sometimes has regressed too.
    const failed = status === 'failed' || types.get(id) === 'regressed'
    return {
      name,
      file,
      skipped: !failed && status === 'skipped',
      failure: failed && { type: types.get(id) ?? 'failed', text: message },
    }
  })
  const why = checkFailure(check)
  const whole = { name: check.command, failure: why !== null && { type: check.outcome, text: why } }
  return why !== null || tests.length === 0 ? [...tests, whole] : tests
}

/** What no test run shows: the verdict itself, and the tests that are gone. */
function verdictCases({ proof, status, decision }: Change, verdict: Verdict | undefined): Case[] {
  const reasons = verdict?.reasons.join('\n') ?? 'No check ran.'
  return [
    {
      name: 'proof',
      failure: (proof === 'failing' || proof === 'untested') && { type: proof, text: reasons },
    },
    {
      name: 'policy',
      failure: status === 'blocked' && { type: status, text: decision.rationale.join('\n') },
    },
    ...(verdict ? lostTests(verdict) : []).map((name) => ({
      name,
      failure: { type: 'vanished', text: 'This test is gone or newly skipped, and its code is still there.' },
    })),
  ]
}

/** The checks on the new code, a suite for each, after one for the verdict. */
export function junitOfChange(change: Change, evidence: Evidence | null): string {
  const suites = [
    { name: 'countersign', time: 0, cases: verdictCases(change, evidence?.verdict) },
    ...(evidence?.checks.map((check) => ({
      name: check.kind,
      time: Math.round(check.durationMs) / 1000,
      cases: casesOf(check, evidence.verdict),
    })) ?? []),
  ]
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: change.title, ...totals(suites.flatMap(({ cases }) => cases)) })}>`,
    ...suites.flatMap(({ name, time, cases }) => [
      `  <testsuite${attributes({ name, ...totals(cases), skipped: cases.filter((each) => each.skipped).length, time })}>`,
      ...cases.map((each) => caseXml(name, each)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n')
}
