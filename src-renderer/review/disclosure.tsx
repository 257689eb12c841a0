import type { RequestOutput } from '../../src-preload/contract.ts'
import { Few } from '../components/few.tsx'
import { count, number } from '../components/format.ts'
import { Link } from '../components/link.tsx'
import { showSettings } from '../shell/navigation.ts'

/** What a review will send, and where. */
export function Disclosure({ model }: Pick<RequestOutput<'run.estimate'>, 'model'>) {
  if (!model) {
    return (
      <>
        <p>None is set, so no code leaves this computer.</p>
        <p className="muted small">
          Analysis and test-guided repair run without one.{' '}
          <Link onClick={() => showSettings('model')}>Set a model</Link>
        </p>
      </>
    )
  }
  return (
    <>
      <p>
        <strong>{count(model.files.length, 'file')}</strong> will go to <strong>{model.host}</strong> for{' '}
        {model.name} to read: about {count(model.tokens, 'token')}.
      </p>
      <p className="muted small">
        {model.cachedFiles > 0 && `${number(model.cachedFiles)} more are unchanged since it read them. `}
        Fixing takes more, and may send other files and test output. Secrets are masked.
      </p>
      {model.files.length > 0 && (
        <details className="small">
          <summary>Which files</summary>
          <div className="output" tabIndex={0}>
            <Few items={model.files} first={200}>
              {(path) => (
                <p key={path} className="mono">
                  {path}
                </p>
              )}
            </Few>
          </div>
        </details>
      )}
    </>
  )
}
