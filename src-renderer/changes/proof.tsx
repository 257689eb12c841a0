import { RotateCw } from 'lucide-react'
import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import type { CheckResult } from '../../src-main/core/check.ts'
import type { CheckSummary, EvidenceSummary } from '../../src-main/core/evidence.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { ago, duration } from '../components/format.ts'
import { proofLabels, type Tone } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { OutputDialog } from '../components/output-dialog.tsx'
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

/** A part of the evidence, which is read only when it is asked for. */
interface Excerpt {
  title: string
  from: (checks: CheckResult[]) => string | undefined
}

const outputOf = ({ command }: CheckSummary, index: number): Excerpt => ({
  title: `Output of ${command}`,
  from: (checks) => checks[index]?.output,
})

const failureOf = (id: string): Excerpt => ({
  title: id,
  from(checks) {
    const { tests = [], loadErrors = [], output } = checks.find(({ kind }) => kind === 'test') ?? {}
    const test = tests.find((other) => other.id === id)
    if (test?.status === 'passed')
      return 'It passes with all of the run’s changes, and those are the results that were kept.'
    // A test that never ran has no message of its own.
    const stopped = loadErrors.find(({ file }) => file === null || id.startsWith(`${file} `))
    return test?.message || stopped?.message || output
  },
})

function ExcerptDialog({
  change,
  excerpt,
  onClose,
}: {
  change: Change
  excerpt: Excerpt
  onClose: () => void
}) {
  const { data, error } = useQuery('change.evidence', { id: change.id })
  const text = data === undefined ? '…' : excerpt.from(data?.checks ?? []) || 'It printed nothing.'
  return (
    <OutputDialog title={excerpt.title} onClose={onClose}>
      {error ?? text}
    </OutputDialog>
  )
}

const Tests = ({ ids, onWhy }: { ids: string[]; onWhy?: (id: string) => void }) => (
  <Few items={ids}>
    {(id) => (
      <p key={id} className="test-name">
        {onWhy ? (
          <Link title="Show why it fails" onClick={() => onWhy(id)}>
            {id}
          </Link>
        ) : (
          id
        )}
      </p>
    )}
  </Few>
)

function CheckRow({ check, onOutput }: { check: CheckSummary; onOutput: () => void }) {
  const exit = check.exitCode === null ? '' : `exit ${check.exitCode} · `
  const outcome = check.problem ? `${check.outcome.replaceAll('_', ' ')} · ` : exit
  return (
    <div className="small">
      <Link className="mono" title="Show its output" onClick={onOutput}>
        {check.command}
      </Link>{' '}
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
  const [excerpt, setExcerpt] = useState<Excerpt | null>(null)
  const showWhy = (id: string) => setExcerpt(failureOf(id))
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
              <Tests ids={verdict[key]} onWhy={key === 'regressed' ? showWhy : undefined} />
            </div>
          ),
      )}
      {verdict.stillFailing.length > 0 && (
        <details className="small">
          <summary className="muted">
            {verdict.stillFailing.length} failing with or without this change
          </summary>
          <Tests ids={verdict.stillFailing} onWhy={showWhy} />
        </details>
      )}
      {checks.map((check, index) => (
        <CheckRow key={index} check={check} onOutput={() => setExcerpt(outputOf(check, index))} />
      ))}
      <p className="muted small">
        {scopeNotes[scope]}{' '}
        {verdict.coarse && 'Only an exit code was available, which is coarser than per-test results.'}{' '}
        Reported by {reportedBy}
        {reportedByAgent && ', an agent'}, {ago(at)}.
      </p>
      {excerpt && <ExcerptDialog change={change} excerpt={excerpt} onClose={() => setExcerpt(null)} />}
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
