import { RotateCw } from 'lucide-react'
import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import type { CheckSummary, EvidenceSummary } from '../../src-main/core/evidence.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Dialog } from '../components/dialog.tsx'
import { Few } from '../components/few.tsx'
import { ago, duration } from '../components/format.ts'
import { proofLabels, type Tone } from '../components/labels.ts'
import { Loaded } from '../components/states.tsx'
import { openDock } from '../dock/store.ts'
import { useRefusal } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'
import { Section } from './section.tsx'
import { folderFor, isOpen } from './store.ts'

const testGroups = [
  ['fixed', 'Failed before, pass now', 'good'],
  ['regressed', 'Passed before, fail now', 'bad'],
  ['vanished', 'Vanished or newly skipped', 'bad'],
  ['flaky', 'Flaky, so they prove nothing', 'warn'],
] as const satisfies [keyof EvidenceSummary['verdict'], string, Tone][]

const scopeNotes = {
  full: null,
  provisional: 'Provisional: only the failing and related tests have run.',
  batch: 'The related tests ran on this change alone, and the full suite on all of the run’s changes.',
}

const Tests = ({ ids }: { ids: string[] }) => (
  <Few items={ids}>
    {(id) => (
      <p key={id} className="test-name">
        {id}
      </p>
    )}
  </Few>
)

function Output({ change, index, onClose }: { change: Change; index: number; onClose: () => void }) {
  const evidence = useQuery('change.evidence', { id: change.id })
  return (
    <Dialog title={`Output of ${change.evidence?.checks[index]?.command}`} wide onClose={onClose}>
      <Loaded query={evidence}>
        {(found) => (
          <pre className="output check-output" tabIndex={0}>
            {found?.checks[index]?.output || 'It printed nothing.'}
          </pre>
        )}
      </Loaded>
      <footer className="row">
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  )
}

function CheckRow({ check, onOutput }: { check: CheckSummary; onOutput: () => void }) {
  const exit = check.exitCode === null ? '' : `exit ${check.exitCode} · `
  const outcome = check.problem ? `${check.outcome.replaceAll('_', ' ')} · ` : exit
  return (
    <div className="small">
      <button type="button" className="link mono" title="Show its output" onClick={onOutput}>
        {check.command}
      </button>{' '}
      <span className="muted">
        {outcome}
        {duration(check.durationMs)} · {check.sandbox === 'none' ? 'no sandbox' : 'sandboxed'}
      </span>
      {check.problem && <p>{check.problem}</p>}
    </div>
  )
}

export function ProveButton({ change, children }: { change: Change; children?: string }) {
  const refusal = useRefusal('run')
  const prove = () => {
    openDock('terminal')
    return slowCall('change.prove', { id: change.id, path: folderFor(change) })
  }
  const look = children ? { children } : { label: 'Run the checks again', variant: 'quiet' as const }
  return <Button size="small" icon={RotateCw} refusal={refusal} onClick={prove} {...look} />
}

function Measured({ change, evidence }: { change: Change; evidence: EvidenceSummary }) {
  const [outputOf, setOutputOf] = useState<number | null>(null)
  const { verdict, checks, scope, reportedBy, reportedByAgent, at } = evidence
  return (
    <>
      {verdict.reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      {testGroups.map(
        ([key, title, tone]) =>
          verdict[key].length > 0 && (
            <div key={key} className="hit small" data-tone={tone}>
              <h4 className="toned">{title}</h4>
              <Tests ids={verdict[key]} />
            </div>
          ),
      )}
      {verdict.stillFailing.length > 0 && (
        <details className="small">
          <summary className="muted">
            {verdict.stillFailing.length} failing with or without this change
          </summary>
          <Tests ids={verdict.stillFailing} />
        </details>
      )}
      {checks.map((check, index) => (
        <CheckRow key={index} check={check} onOutput={() => setOutputOf(index)} />
      ))}
      <p className="muted small">
        {scopeNotes[scope]}{' '}
        {verdict.coarse && 'Only an exit code was available, which is coarser than per-test results.'}{' '}
        Reported by {reportedBy}
        {reportedByAgent && ', an agent'}, {ago(at)}.
      </p>
      {outputOf !== null && <Output change={change} index={outputOf} onClose={() => setOutputOf(null)} />}
    </>
  )
}

export function ProofSection({ change }: { change: Change }) {
  const aside = (
    <>
      {isOpen(change) && <ProveButton change={change} />}
      <Badge {...proofLabels[change.proof]} />
    </>
  )
  return (
    <Section title="Proof" aside={aside}>
      {change.evidence ? (
        <Measured change={change} evidence={change.evidence} />
      ) : (
        <p>No check has run on this revision.</p>
      )}
    </Section>
  )
}
