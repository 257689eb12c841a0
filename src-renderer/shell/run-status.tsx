import { CirclePause, LoaderCircle } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { count, duration, number, tokens } from '../components/format.ts'
import { showRun } from '../review/store.ts'
import { useCommand } from './commands.ts'
import { useLiveRuns } from './runs.ts'
import { useProject } from './session.ts'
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
  useCommand('cancelRun', cancel)

  const { label = 'Starting', done = 0, total, estimateMs } = run.progress ?? {}
  const [question] = run.questions ?? []
  const awaited = question
    ? `${question.agent} asks for permission`
    : run.awaitingPlanConfirmation && 'The plan awaits your go-ahead'
  return (
    <section className="run-status" aria-label="Run in progress">
      {awaited ? <CirclePause /> : <LoaderCircle className="spin" />}
      <output className="clip grow">
        {elsewhere && `${run.project.name}: `}
        {awaited || label}
        {estimateMs ? ` · about ${duration(estimateMs)}` : ''}
      </output>
      <span className="muted small">
        {total ? `${number(done)} of ${number(total)} · ` : ''}
        <Elapsed since={Date.parse(run.startedAt)} />
        {run.model && ` · ${tokens(run.usage)}`}
      </span>
      {question && !elsewhere && (
        <Button size="small" onClick={() => showRun(run)}>
          Show
        </Button>
      )}
      <Button size="small" command="cancelRun" onClick={cancel}>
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

/** Progress, tokens and Cancel, in view from every pane. */
export function RunStatus() {
  const path = useProject()?.path
  const run = useLiveRuns(({ runs }) => runs.find(({ project }) => project.path === path) ?? runs[0])
  const slow = useSlowCalls(({ calls }) => calls.at(-1))
  if (run) return <Status run={run} elsewhere={run.project.path !== path} />
  return slow ? <SlowStatus {...slow} /> : null
}
