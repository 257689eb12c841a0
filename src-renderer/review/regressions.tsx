import { commitText, describeUndoing, type Regression } from '../../src-main/core/regression.ts'
import type { Run } from '../../src-main/core/run.ts'
import { rangeText } from '../../src-main/core/strength.ts'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { Card } from '../components/page.tsx'
import { showSurface } from './store.ts'

function Culprit({ regression }: { regression: Regression }) {
  const { commit, orLater, alsoBrokenBy, hunks, tests, undoing } = regression
  return (
    <div className="stack tight">
      <div className="row">
        <span className="grow prose">
          {commit && <code>{commit.id.slice(0, 7)}</code>} {commit?.subject ?? 'The uncommitted edits'}
          <span className="muted small">
            {commit && ` · ${commit.author}, ${commit.date}`}
            {orLater > 0 && ` · or one of the ${orLater} after it, between which no test runs`}
          </span>
        </span>
        {undoing.kind === 'proposed' && (
          <Button size="small" onClick={() => showSurface({ kind: 'change', id: undoing.changeId })}>
            Read the change
          </Button>
        )}
      </div>
      <div className="stack tight small">
        <Few items={tests}>
          {(test) => (
            <p key={test} className="mono prose">
              {test}
            </p>
          )}
        </Few>
        <p className="muted prose">
          {alsoBrokenBy.length > 0 && `Broken again by ${alsoBrokenBy.map(commitText).join(', ')}. `}
          {hunks.length > 0 && `At ${hunks.map(rangeText).join(', ')}. `}
          {describeUndoing(regression)}
        </p>
      </div>
    </div>
  )
}

export function Regressions({ run: { regressions = [] } }: { run: Run }) {
  if (regressions.length === 0) return null
  return (
    <Card title="Regressions" description="These tests passed before the edit that is named above them.">
      <div className="stack">
        {regressions.map((regression, index) => (
          <Culprit key={index} regression={regression} />
        ))}
      </div>
    </Card>
  )
}
