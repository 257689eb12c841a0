import { ArrowRight } from 'lucide-react'
import type { TestCounts } from '../../src-main/core/check.ts'
import type { Run } from '../../src-main/core/run.ts'
import { count, number } from '../components/format.ts'
import { Stat, Stats } from '../components/page.tsx'

function Failures({ counts }: { counts: TestCounts }) {
  const failures = counts.failed + counts.loadErrors
  return (
    <span className="toned" data-tone={failures > 0 ? 'bad' : 'good'}>
      {number(failures)}
    </span>
  )
}

function TestsStat({ tests: { before, after, outdated }, end, changes }: Run) {
  if (!before)
    return (
      <Stat label="Failing tests" note={end ? 'No per-test results' : 'Not run yet'}>
        –
      </Stat>
    )
  const changed = end && changes.length > 0 && after
  const passing = changed ? `${number(before.passed)} → ${number(after.passed)}` : number(before.passed)
  const since = outdated ? ', before the changes. Not run on them as they are now' : ''
  const unloaded = (after ?? before).loadErrors
  return (
    <Stat
      label="Failing tests"
      note={`${passing} passing${unloaded ? `, ${count(unloaded, 'error')} outside any test` : ''}${since}`}
    >
      <Failures counts={before} />
      {changed && (
        <>
          {' '}
          <ArrowRight className="muted" role="img" aria-label="to" /> <Failures counts={after} />
        </>
      )}
    </Stat>
  )
}

export function Figures({ run }: { run: Run }) {
  const findings = run.findings.filter(({ dismissed }) => !dismissed)
  const fixed = findings.filter((finding) => finding.fixed).length
  const outside = run.attempts !== undefined
  const serious = findings.filter(({ severity }) => severity === 'high' || severity === 'critical')
  return (
    <Stats>
      <TestsStat {...run} />
      <Stat
        label="Findings"
        note={`${number(serious.length)} high or critical${fixed > 0 ? `, ${number(fixed)} now fixed` : ''}`}
      >
        {number(findings.length)}
      </Stat>
      <Stat label="Changes" note={`${run.changes.filter(({ proof }) => proof === 'proven').length} proven`}>
        {run.changes.length}
      </Stat>
      <Stat
        label="Tokens"
        note={
          run.model
            ? `at ${run.model.host}`
            : outside
              ? 'An outside agent’s are not counted'
              : 'No model in use'
        }
      >
        {outside ? '–' : number(run.usage.inputTokens + run.usage.outputTokens)}
      </Stat>
    </Stats>
  )
}
