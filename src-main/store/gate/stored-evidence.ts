import { checkKinds } from '../../core/check.ts'
import type { Facts } from '../../core/decisions/facts.ts'
import { evidenceSchema, evidenceSummarySchema } from '../../core/evidence-schema.ts'
import type { Evidence, EvidenceSummary, Fault } from '../../core/evidence.ts'

interface Stored {
  verdict: { reasons: string[]; faults?: Fault[] }
}

/** Store version 3 kept a fault only as one of these sentences. They are part of that format, and never change. */
function faultsIn(reason: string): Fault[] {
  const check = checkKinds.find((kind) => reason.startsWith(`The ${kind} check `))
  if (check && reason.includes('check no longer runs.')) return [{ kind: 'check-no-longer-runs', check }]
  if (check) return [{ kind: reason.endsWith('timed out.') ? 'check-timed-out' : 'check-regressed', check }]
  const broken = /^(.*) now fails outside any test\.$/s.exec(reason)?.[1]
  if (broken) return [{ kind: 'file-broken', file: broken === 'The test command' ? null : broken }]
  const file = /^(.*) was rewritten while the tests ran\.$/s.exec(reason)?.[1]
  return file ? [{ kind: 'file-overwritten', file }] : []
}

const withFaults = ({ verdict, ...rest }: Stored) => ({
  ...rest,
  verdict: { ...verdict, faults: verdict.faults ?? verdict.reasons.flatMap(faultsIn) },
})

export const decodeEvidence = (json: string): Evidence =>
  evidenceSchema.parse(withFaults(JSON.parse(json) as Stored))

export function decodeFacts(json: string): Omit<Facts, 'evidence'> & { evidence: EvidenceSummary | null } {
  const facts = JSON.parse(json) as Omit<Facts, 'evidence'> & { evidence: Stored | null }
  const inspection = { ...facts.inspection, shortcuts: facts.inspection.shortcuts ?? [] }
  return {
    ...facts,
    byAgent: facts.byAgent ?? facts.engines.includes('agent'),
    inspection,
    evidence: facts.evidence && evidenceSummarySchema.parse(withFaults(facts.evidence)),
  }
}
