import type { Run } from '../../src-main/core/run.ts'
import { Few } from '../components/few.tsx'
import { Card } from '../components/page.tsx'

/** What was failing when the run began, and none of its changes fixes. */
export function FailingTests({ run: { testCheck, changes, end } }: { run: Run }) {
  const fixed = new Set(changes.flatMap(({ evidence }) => evidence?.verdict.fixed ?? []))
  const failing = testCheck?.failing.filter((id) => !fixed.has(id)) ?? []
  if (failing.length === 0) return null
  return (
    <Card title={end ? 'Still failing' : 'Failing'} description="These fail in the project as it is.">
      <div className="stack tight">
        <Few items={failing} first={5}>
          {(id) => (
            <p key={id} className="mono small prose">
              {id}
            </p>
          )}
        </Few>
      </div>
    </Card>
  )
}
