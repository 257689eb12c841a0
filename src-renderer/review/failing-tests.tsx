import type { Run } from '../../src-main/core/run.ts'
import { Few } from '../components/few.tsx'
import { Card } from '../components/page.tsx'

/** What was failing when the run began, and none of its changes fixes. */
function stillFailing({ testCheck, changes, tests }: Run): { name: string; message?: string }[] {
  const { failing = [], failures = [], loadErrors = [] } = testCheck ?? {}
  const fixed = changes
    .filter(({ status }) => status !== 'skipped' && status !== 'rejected' && status !== 'undone')
    .flatMap(({ evidence }) => evidence?.verdict.fixed ?? [])
  const unloaded = loadErrors.filter(
    ({ file }) =>
      tests.after?.loadErrors !== 0 && !fixed.some((id) => file !== null && id.startsWith(`${file} `)),
  )
  return [
    ...unloaded.map(({ file, message }) => ({
      name: `${file ?? 'The test command'}, outside any test`,
      message,
    })),
    ...[...new Set(failing).difference(new Set(fixed))].map((id) => ({
      name: id,
      message: failures.find((failure) => failure.id === id)?.message,
    })),
  ]
}

export function FailingTests({ run }: { run: Run }) {
  const failing = stillFailing(run)
  if (failing.length === 0) return null
  return (
    <Card
      title={run.end ? 'Still failing' : 'Failing'}
      description="These failed before the run changed anything."
    >
      <div className="stack tight small">
        <Few items={failing}>
          {({ name, message }, index) =>
            message ? (
              <details key={index}>
                <summary className="mono prose">{name}</summary>
                <pre className="output" tabIndex={0}>
                  {message}
                </pre>
              </details>
            ) : (
              <p key={index} className="mono prose">
                {name}
              </p>
            )
          }
        </Few>
      </div>
    </Card>
  )
}
