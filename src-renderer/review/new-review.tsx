import { ScanSearch } from 'lucide-react'
import type { Project, Scope } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useSettled } from '../bridge/use-settled.ts'
import { Button } from '../components/button.tsx'
import { Checkbox, Segmented } from '../components/fields.tsx'
import { count } from '../components/format.ts'
import { Keys } from '../components/keys.tsx'
import { Page } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { useRemembered } from '../shell/remembered.ts'
import { SandboxWarning } from '../shell/sandbox-warning.tsx'
import { Disclosure } from './disclosure.tsx'
import { ChecksLine, Line } from './ledger.tsx'
import { NoticeCallout } from './notices.tsx'
import { startRun, useRunRefusal } from './start.ts'

const scopes = [
  { value: 'all', label: 'Whole project' },
  { value: 'folder', label: 'One folder' },
  { value: 'uncommitted', label: 'Uncommitted work' },
  { value: 'since', label: 'Since a git ref' },
] as const

function scopeOf(kind: Scope['kind'], text: string): Scope | null {
  if (kind === 'folder') return text ? { kind, path: text } : null
  if (kind === 'since') return text ? { kind, ref: text } : null
  return { kind }
}

export function NewReview({ project }: { project: Project }) {
  const [kind, setKind] = useRemembered<Scope['kind']>(`scope ${project.path}`, 'all')
  const [text, setText] = useRemembered(`scope ${project.path} ${kind}`, '')
  const [fix, setFix] = useRemembered(`fix ${project.path}`, true)
  const scope = scopeOf(kind, text.trim())
  const settledText = useSettled(text.trim())
  const settled = scopeOf(kind, settledText)
  const settings = useQuery('settings.show', {})
  const ready = settled && (settings.data ?? settings.error)
  const estimate = useQuery('run.estimate', !ready ? null : { path: project.path, scope: settled }, {
    on: 'never',
    stoppable: true,
    // It names where the code will go, and another process may set another model.
    basis: settings.data?.model,
  })
  const refusal =
    useRunRefusal() ?? (scope ? null : `Name the ${kind === 'folder' ? 'folder' : 'git ref'} first.`)
  const start = () =>
    scope && !refusal
      ? startRun(call('run.review', { path: project.path, scope, fix }))
      : toast(refusal ?? '', 'warn')
  useCommand('accept', start)

  return (
    <Page
      narrow
      title={`Review ${project.name}`}
      description="Find problems, fix them in a workspace, and prove each fix. Your folder does not change."
    >
      <dl className="ledger">
        <Line label="Scope">
          <Segmented
            label="Scope"
            value={kind}
            options={project.git ? scopes : scopes.slice(0, 2)}
            onChange={setKind}
          />
          {(kind === 'folder' || kind === 'since') && (
            <input
              className="input mono"
              aria-label={kind === 'folder' ? 'Folder' : 'Git ref'}
              placeholder={kind === 'folder' ? 'src/checkout' : 'origin/main'}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          )}
          {estimate.error ? (
            <Callout tone="bad">{estimate.error}</Callout>
          ) : (
            settled && (
              <p className="muted small">
                {estimate.data ? count(estimate.data.filesScanned, 'source file') : 'Counting files…'}
              </p>
            )
          )}
        </Line>
        <ChecksLine project={project} testMs={estimate.data?.testMs} />
        <Line label="Model">
          {estimate.data ? <Disclosure model={estimate.data.model} /> : <p className="muted">…</p>}
        </Line>
        <Line label="Fixes">
          <Checkbox label="Propose fixes, and prove them" checked={fix} onChange={() => setFix(!fix)} />
        </Line>
      </dl>
      {!project.trusted && (
        <NoticeCallout
          project={project}
          notice={{
            code: 'untrusted',
            message: 'This project is not trusted, so it will only be read: no tests, and no fixes.',
          }}
        />
      )}
      <SandboxWarning />
      <div className="row">
        <Button variant="primary" size="large" icon={ScanSearch} refusal={refusal} onClick={start}>
          Start review
        </Button>
        <span className="muted">
          <Keys command="accept" />
        </span>
      </div>
    </Page>
  )
}
