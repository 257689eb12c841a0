import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { number } from '../components/format.ts'
import { useRefusal } from '../shell/session.ts'

/** Shown between a verdict and the results that follow it. */
export function MutantsRunning({ changeId: id }: { changeId: string }) {
  const { data: progress } = useQuery('mutants.status', { id }, { on: 'mutants' })
  const refusal = useRefusal('run')
  if (!progress) return null
  const { seeks, done, total } = progress
  return (
    <p className="muted small">
      <span role="status">
        {seeks === 'culprit'
          ? 'Looking for the hunks that make it fail'
          : seeks === 'differences'
            ? 'Comparing its behaviour with the old code'
            : 'Trying mutants'}
      </span>
      {total ? `: ${number(done)} of ${number(total)}` : '…'}{' '}
      <Button size="small" variant="quiet" refusal={refusal} onClick={() => call('mutants.cancel', { id })}>
        Stop
      </Button>
    </p>
  )
}
