import type { CheckResult } from '../../src-main/core/check.ts'
import type { TestRewrite, Verdict } from '../../src-main/core/evidence.ts'
import { failureMessage, gist } from '../../src-main/core/failures.ts'
import { rewriteReasons, type TestGroupKind, testGroups } from '../../src-main/core/test-groups.ts'
import { Few } from '../components/few.tsx'
import { number } from '../components/format.ts'
import type { Tone } from '../components/labels.ts'
import { Link } from '../components/link.tsx'

const fails = (kind: TestGroupKind) => kind === 'regressed' || kind === 'addedFailing'

const tones: Record<TestGroupKind, Tone> = {
  regressed: 'bad',
  addedFailing: 'bad',
  vanished: 'bad',
  rewritten: 'sign',
  retired: 'sign',
  fixed: 'good',
  addedProof: 'good',
  added: 'neutral',
  moved: 'neutral',
  flaky: 'warn',
  setAside: 'warn',
}

const lineTones: Record<string, Tone> = { '-': 'bad', '+': 'good' }

/** A few lines on why something fails. */
export const Gist = ({ children }: { children?: string | null }) =>
  children && (
    <pre className="output gist" tabIndex={0}>
      {children}
    </pre>
  )

const Rewrite = ({ rewrite: { why, diff, path } }: { rewrite: TestRewrite }) => (
  <>
    <p className="muted">{rewriteReasons[why]}</p>
    {diff && (
      <pre className="output gist rewrite" tabIndex={0} title={path ?? undefined}>
        {diff
          .trimEnd()
          .split('\n')
          .map((line, index) => (
            <span key={index} data-tone={lineTones[line.charAt(0)]}>
              {line}
            </span>
          ))}
      </pre>
    )}
  </>
)

interface TestsByCaseProps {
  verdict: Verdict
  /** The checks' whole results, once they are read. */
  results: CheckResult[]
  onWhy: (id: string) => void
}

export function TestsByCase({ verdict, results, onWhy }: TestsByCaseProps) {
  const failing = (id: string) => (
    <Link title="Show why it fails" onClick={() => onWhy(id)}>
      {id}
    </Link>
  )
  function row(kind: TestGroupKind, id: string) {
    const rewrite = kind === 'rewritten' && verdict.rewrites.find(({ test }) => test === id)
    return (
      <div key={id} className="test-name">
        {fails(kind) ? failing(id) : id}
        {fails(kind) && <Gist>{gist(failureMessage(results, id) ?? '')}</Gist>}
        {rewrite && <Rewrite rewrite={rewrite} />}
      </div>
    )
  }
  return (
    <>
      {testGroups(verdict).map(({ kind, title, meaning, tests }) => (
        <div key={kind} className="hit small" data-tone={tones[kind]} role="group" aria-label={title}>
          <h4>
            <span className="toned">
              {title} ({number(tests.length)})
            </span>{' '}
            <span className="muted meaning">{meaning}</span>
          </h4>
          <Few items={tests} first={fails(kind) || kind === 'rewritten' ? 3 : 5}>
            {(id) => row(kind, id)}
          </Few>
        </div>
      ))}
      {verdict.stillFailing.length > 0 && (
        <details className="small">
          <summary className="muted">
            {number(verdict.stillFailing.length)} failing with or without this change
          </summary>
          <Few items={verdict.stillFailing}>
            {(id) => (
              <p key={id} className="test-name">
                {failing(id)}
              </p>
            )}
          </Few>
        </details>
      )}
    </>
  )
}
