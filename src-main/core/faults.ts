import { type Fault, lostTests, type Verdict } from './evidence.ts'
import { count } from './words.ts'

export function describeFault(fault: Fault): string {
  switch (fault.kind) {
    case 'check-timed-out':
      return `The ${fault.check} check timed out.`
    case 'check-no-longer-runs':
      return `The ${fault.check} check no longer runs.`
    case 'check-regressed':
      return `The ${fault.check} check passed before and now fails.`
    case 'check-gained-errors': {
      const errors = fault.errors.map(({ file, line, message }) =>
        `${[file, line].filter(Boolean).join(':')} ${message}`.trim(),
      )
      return `The ${fault.check} check already failed, and has ${count(fault.count, 'new error')}: ${errors.join('; ').replace(/\.$/, '')}.`
    }
    case 'file-unparseable':
      return `${fault.file}:${fault.line} does not parse: ${fault.message}.`
    case 'file-broken':
      return `${fault.file ?? 'The test command'} now fails outside any test.`
    case 'file-overwritten':
      return `${fault.file} was rewritten while the tests ran.`
  }
}

/** The tests that approved changes were shown to fix, and that fail now. */
export function lapsedFixes(approved: readonly (Verdict | undefined)[], now: Verdict): string[] {
  const promised = new Set(approved.flatMap((verdict) => (verdict?.proof === 'proven' ? verdict.fixed : [])))
  return now.stillFailing.filter((id) => promised.has(id))
}

/** The tests, checks and files that a verdict holds against its edits. How a check fails makes no difference. */
const blamedBy = (verdict: Verdict): string[] => [
  ...[...verdict.regressed, ...lostTests(verdict)].map((id) => `test ${id}`),
  ...verdict.faults.map((fault) =>
    'check' in fault ? `check ${fault.check}` : `${fault.kind} ${fault.file}`,
  ),
]

/** A change may be approved although it fails. This says whether anything fails now beyond what was approved. */
export function failsBeyond(approved: readonly (Verdict | undefined)[], now: Verdict): boolean {
  if (lapsedFixes(approved, now).length > 0) return true
  if (now.proof !== 'failing') return false
  const known = approved.flatMap((verdict) => (verdict?.proof === 'failing' ? [verdict] : []))
  const accepted = new Set(known.flatMap(blamedBy))
  return known.length === 0 || blamedBy(now).some((blamed) => !accepted.has(blamed))
}
