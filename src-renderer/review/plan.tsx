import { Play } from 'lucide-react'
import { useLayoutEffect } from 'react'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { Grounds, Verdict } from '../changes/decision-details.tsx'
import { Button } from '../components/button.tsx'
import { Card } from '../components/page.tsx'
import { useCommand } from '../shell/commands.ts'
import { useDirectRefusal } from '../shell/runs.ts'
import { noteMoved } from '../shell/second-press.ts'
import { useRefusal } from '../shell/session.ts'

export function PlanCard({ run, plan }: { run: Run; plan: NonNullable<Run['plan']> }) {
  const refusal = useDirectRefusal(run)
  const cancelRefusal = useRefusal('run')
  const goAhead = () => call('run.confirmPlan', { id: run.id })
  useCommand('accept', goAhead, run.awaitingPlanConfirmation && !refusal)
  useLayoutEffect(() => {
    if (run.awaitingPlanConfirmation) noteMoved()
  }, [run.awaitingPlanConfirmation])
  const actions = run.awaitingPlanConfirmation && (
    <>
      <Button refusal={cancelRefusal} onClick={() => call('run.cancel', { id: run.id })}>
        Discard
      </Button>
      <Button variant="primary" icon={Play} refusal={refusal} command="accept" onClick={goAhead}>
        Go ahead
      </Button>
    </>
  )
  return (
    <Card title="Plan" description={plan.summary} actions={actions}>
      <div className="plan">
        <div className="stack">
          <ol className="plan-steps">
            {plan.steps.map((step, index) => (
              <li key={index} className="prose">
                {step}
              </li>
            ))}
          </ol>
          <p className="row wrap">
            {plan.files.map((path, index) => (
              <code key={index} className="chip">
                {path}
              </code>
            ))}
          </p>
          {plan.commands.length > 0 && (
            <pre className="output">{plan.commands.map((command) => `$ ${command}`).join('\n')}</pre>
          )}
          <p className="muted small prose">
            The model rates the risk {plan.risk.level}: {plan.risk.reason}
          </p>
        </div>
        <section className="plan-decision" aria-label="Previewed decision">
          <Verdict decision={plan.decision} />
          <details>
            <summary className="small">Why</summary>
            <Grounds decision={plan.decision} />
          </details>
        </section>
      </div>
    </Card>
  )
}
