import { CirclePause, LoaderCircle } from 'lucide-react'
import { useEffect, useState } from 'react'
import { type Job, jobTitle } from '../../src-main/core/job.ts'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { count, duration, number, tokens } from '../components/format.ts'
import { openDock } from '../dock/store.ts'
import { showRun } from '../review/store.ts'
import { useCommand } from './commands.ts'
import { useJobsElsewhere, useLiveRuns } from './runs.ts'
import { useProject, useRefusal, useSession } from './session.ts'
import { type SlowCall, useSlowCalls } from './slow-calls.ts'

const Bar = ({ done, total }: { done: number; total?: number | null }) =>
  total ? <i style={{ width: `${Math.min(100, (100 * done) / total)}%` }} /> : null

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  return duration(Math.max(1000, now - since))
}

function Status({ run, elsewhere }: { run: Run; elsewhere: boolean }) {
  const cancel = () => call('run.cancel', { id: run.id })
  const refusal = useRefusal('run')
  useCommand('cancelRun', cancel, !refusal)
  const job = useJobsElsewhere(({ jobs }) => jobs.find(({ id }) => id === run.id))
  function show() {
    showRun(run)
    if (job) openDock('activity')
  }

  const { label = 'Starting', done = 0, total, estimateMs } = run.progress ?? {}
  const mine = useSession(({ me }) => me?.actor.id === run.requester)
  const [question] = run.questions ?? []
  const awaited = question
    ? `${question.agent} asks for permission`
    : run.awaitingPlanConfirmation && `The plan awaits ${mine ? 'your' : `${run.requester}’s`} go-ahead`
  return (
    <section className="run-status" aria-label="Run in progress">
      {awaited ? <CirclePause /> : <LoaderCircle className="spin" />}
      <output className="clip grow">
        {elsewhere && `${run.project.name}: `}
        {job && `${jobTitle(job)}: `}
        {awaited || label}
        {estimateMs ? ` · about ${duration(estimateMs)}` : ''}
      </output>
      <span className="muted small">
        {total ? `${number(done)} of ${number(total)} · ` : ''}
        <Elapsed since={Date.parse(run.startedAt)} />
        {run.model && ` · ${tokens(run.usage)}`}
      </span>
      {(question || job) && !elsewhere && (
        <Button size="small" onClick={show}>
          Show
        </Button>
      )}
      <Button size="small" command="cancelRun" refusal={refusal} onClick={cancel}>
        Cancel
      </Button>
      <Bar done={done} total={total} />
    </section>
  )
}

function SlowStatus({ name, label, startedAt }: SlowCall) {
  const progress = useSlowCalls((slow) => slow.progress)
  const cancel = () => call('desktop.cancel', { name })
  useCommand('cancelRun', cancel)
  const { done = 0, total } = progress ?? {}
  // The total is from an earlier run, and the change may have added tests.
  const expected = count(Math.max(done, total ?? 0), 'test')
  const tests = total ? `${number(done)} of ${expected}` : done > 0 && expected
  return (
    <section className="run-status" aria-label="Work in progress">
      <LoaderCircle className="spin" />
      <output className="clip grow">
        {progress ? `${label}: ${progress.kind} (${progress.purpose})` : `${label}…`}
      </output>
      <span className="muted small">
        {tests ? `${tests} · ` : ''}
        <Elapsed since={startedAt} />
      </span>
      <Button size="small" command="cancelRun" onClick={cancel}>
        Cancel
      </Button>
      <Bar done={done} total={total} />
    </section>
  )
}

function ProofStatus({ job }: { job: Job }) {
  const cancel = () => call('run.cancel', { id: job.id })
  const refusal = useRefusal('run')
  useCommand('cancelRun', cancel, !refusal)
  const { label, done = 0, total } = job.progress ?? {}
  return (
    <section className="run-status" aria-label="Work in progress">
      <LoaderCircle className="spin" />
      <output className="clip grow">
        {jobTitle(job)}: {label}
      </output>
      <span className="muted small">
        {total ? `${number(done)} of ${number(total)} · ` : ''}
        <Elapsed since={Date.parse(job.startedAt)} />
      </span>
      <Button size="small" command="cancelRun" refusal={refusal} onClick={cancel}>
        Cancel
      </Button>
      <Bar done={done} total={total} />
    </section>
  )
}

/** Progress, tokens and Cancel, in view from every pane. */
export function RunStatus() {
  const path = useProject()?.path
  const run = useLiveRuns(({ runs }) => runs.find(({ project }) => project.path === path) ?? runs[0])
  const slow = useSlowCalls(({ calls }) => calls.at(-1))
  const proof = useJobsElsewhere(({ jobs }) =>
    jobs.find(({ kind, project }) => kind === 'proof' && project.path === path),
  )
  if (run && run.project.path === path) return <Status run={run} elsewhere={false} />
  if (slow) return <SlowStatus {...slow} />
  if (proof) return <ProofStatus job={proof} />
  return run ? <Status run={run} elsewhere /> : null
}
