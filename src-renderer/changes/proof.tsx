import { RotateCw } from 'lucide-react'
import { useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import type { CheckResult, TestCounts } from '../../src-main/core/check.ts'
import type { CheckSummary, EvidenceSummary } from '../../src-main/core/evidence.ts'
import { checkFailure, failureMessage } from '../../src-main/core/failures.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { ago, duration, number } from '../components/format.ts'
import { proofLabels } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { OutputDialog } from '../components/output-dialog.tsx'
import { openDock } from '../dock/store.ts'
import { useRefusal } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'
import { Behaviour } from './behaviour.tsx'
import type { OnPlace } from './decision-details.tsx'
import { MutantsRunning } from './mutants-running.tsx'
import { Section } from './section.tsx'
import { folderFor, isOpen } from './store.ts'
import { Strength } from './strength.tsx'
import { Gist, TestsByCase } from './tests-by-case.tsx'

const scopeNotes = {
  full: null,
  provisional: 'Provisional: only the failing and related tests have run.',
  batch: 'The related tests ran on this change alone, and the full suite on all of the run’s changes.',
}

const countsText = ({ passed, failed, skipped }: TestCounts) =>
  `${number(passed)} passed, ${number(failed)} failed${skipped > 0 ? `, ${number(skipped)} skipped` : ''}`

function CheckRow({
  check,
  why,
  onOutput,
}: {
  check: CheckSummary
  why?: string | null
  onOutput: () => void
}) {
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
      {check.problem ? <p>{check.problem}</p> : <Gist>{why}</Gist>}
    </div>
  )
}

export function ProveButton({ change, children }: { change: Change; children?: string }) {
  const refusal = useRefusal('run')
  const prove = () => {
    openDock('terminal')
    return slowCall('change.prove', { id: change.id, path: folderFor(change) })
  }
  const label = change.work ? 'Prove the work again, as it is now' : 'Run the checks again'
  const look = children ? { children } : { label, variant: 'quiet' as const }
  return <Button size="small" icon={RotateCw} refusal={refusal} onClick={prove} {...look} />
}

/** A part of the whole evidence, shown in a dialog. */
interface Excerpt {
  title: string
  from: (checks: CheckResult[]) => string | undefined
}

const failureOf = (id: string): Excerpt => ({
  title: id,
  from: (checks) =>
    checks.some(({ tests }) => tests.some((test) => test.id === id && test.status === 'passed'))
      ? 'It passes in the run whose results were kept.'
      : (failureMessage(checks, id) ?? checks.find(({ kind }) => kind === 'test')?.output),
})

interface ProofProps {
  change: Change
  onPlace: OnPlace
}

function Measured({ change, evidence, onPlace }: ProofProps & { evidence: EvidenceSummary }) {
  const [excerpt, setExcerpt] = useState<Excerpt | null>(null)
  const { verdict, checks, scope, reportedBy, reportedByAgent, at } = evidence
  // It is large, so it is read only when something in it is to be shown.
  const wanted = excerpt || checks.some(({ outcome }) => outcome === 'failed')
  const whole = useQuery('change.evidence', wanted ? { id: change.id } : null, { on: 'never' })
  const results = whole.data?.checks ?? []
  return (
    <>
      {verdict.reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      {verdict.after && <p className="muted small">Tests with this change: {countsText(verdict.after)}.</p>}
      <TestsByCase verdict={verdict} results={results} onWhy={(id) => setExcerpt(failureOf(id))} />
      <Strength change={change} verdict={verdict} onPlace={onPlace} />
      <Behaviour change={change} verdict={verdict} onPlace={onPlace} />
      <MutantsRunning changeId={change.id} />
      {checks.map((check, index) => (
        <CheckRow
          key={index}
          check={check}
          why={results[index] && checkFailure(results[index])}
          onOutput={() =>
            setExcerpt({ title: `Output of ${check.command}`, from: (all) => all[index]?.output })
          }
        />
      ))}
      <p className="muted small">
        {scopeNotes[scope]}{' '}
        {verdict.coarse && 'Only an exit code was available, which is coarser than per-test results.'}{' '}
        Reported by {reportedBy}
        {reportedByAgent && ', an agent'}, {ago(at)}.
      </p>
      {excerpt && (
        <OutputDialog title={excerpt.title} onClose={() => setExcerpt(null)}>
          {whole.error ?? (whole.data === undefined ? '…' : excerpt.from(results) || 'It printed nothing.')}
        </OutputDialog>
      )}
    </>
  )
}

export function ProofSection({ change, onPlace }: ProofProps) {
  const aside = (
    <>
      {isOpen(change) && <ProveButton change={change} />}
      <Badge {...proofLabels[change.proof]} />
    </>
  )
  return (
    <Section title="Proof" aside={aside}>
      {change.evidence ? (
        <Measured key={change.evidence.at} change={change} evidence={change.evidence} onPlace={onPlace} />
      ) : (
        <p>No check has run on this revision.</p>
      )}
    </Section>
  )
}
