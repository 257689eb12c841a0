import { FlaskConical } from 'lucide-react'
import type { Project, WorkStatus } from '../../src-main/core/project.ts'
import type { WorkSource } from '../../src-main/core/revision.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useSettled } from '../bridge/use-settled.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Segmented } from '../components/fields.tsx'
import { ago, count, shortHash } from '../components/format.ts'
import { Keys } from '../components/keys.tsx'
import { proofLabels } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { Page } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { ChecksLine, Line } from '../review/ledger.tsx'
import { NoticeCallout } from '../review/notices.tsx'
import { useCommand } from '../shell/commands.ts'
import { showChange } from '../shell/navigation.ts'
import { useRemembered } from '../shell/remembered.ts'
import { SandboxWarning } from '../shell/sandbox-warning.tsx'
import { useRefusal } from '../shell/session.ts'
import { useSlowCalls } from '../shell/slow-calls.ts'
import { type Choice, distinctWork, useWork } from './choices.ts'
import { proveWork } from './prove.ts'

const names: Record<WorkStatus['kind'], string> = {
  branch: 'This branch',
  uncommitted: 'Uncommitted',
  staged: 'Staged',
  since: 'Since a git ref',
  none: 'Nothing',
}

function Summary({ status }: { status: WorkStatus }) {
  const { base, files, whyNot, notes } = status
  if (!base) return <p className="prose">{whyNot}</p>
  return (
    <>
      <p>
        {count(files, 'file differs', 'files differ')} from {base.name} (<code>{shortHash(base.commit)}</code>
        ).
      </p>
      {notes.map((note) => (
        <p key={note} className="muted small">
          {note}
        </p>
      ))}
    </>
  )
}

function SoFar() {
  const checked = useSlowCalls((slow) => slow.checked)
  return (
    <Line label="So far">
      <div className="stack tight small" role="log" aria-label="Checks so far">
        {checked.map((text, index) => (
          <p key={index} className="prose">
            {text}
          </p>
        ))}
        {checked.length === 0 && <p className="muted">No check has ended yet.</p>}
      </div>
    </Line>
  )
}

function LastProof({ project, digest }: { project: Project; digest: string | null | undefined }) {
  const recent = useQuery('change.list', { projectId: project.id, limit: 50 }).data
  const change = recent?.find((other) => other.work && other.digest === digest)
  if (!change?.evidence) return null
  return (
    <Line label="Last time">
      <p className="row wrap">
        <Badge {...proofLabels[change.proof]} /> These exact edits were checked {ago(change.evidence.at)}.
        <Link onClick={() => showChange(change.id)}>Open the change</Link>
      </p>
    </Line>
  )
}

export function WorkPage({ project }: { project: Project }) {
  const all = useWork(project)
  const uncommitted = useWork(project, { source: 'uncommitted' })
  const staged = useWork(project, { source: 'staged' })
  const found = distinctWork([all.data, uncommitted.data, staged.data])
  const options = [
    ...found.map(({ source, status }) => ({ value: source, label: names[status.kind] })),
    { value: 'since' as const, label: names.since },
  ]
  const [picked, setPicked] = useRemembered<WorkSource | null>(`work ${project.path}`, null)
  const source = options.find(({ value }) => value === picked)?.value ?? found[0]?.source ?? 'branch'
  const [ref, setRef] = useRemembered(`work ref ${project.path}`, 'HEAD~1')
  const since = useSettled(ref.trim())
  const sinceRef = useWork(project, source === 'since' && since ? { source, since } : null)
  const { data: status, error } = { branch: all, uncommitted, staged, since: sinceRef }[source]

  const choice: Choice = source === 'since' ? { source, since: ref.trim() } : { source }
  const proving = useSlowCalls(({ calls }) => calls.some(({ name }) => name === 'work.prove'))
  const refusal =
    useRefusal('run') ??
    (project.trusted ? null : 'Trust the project first: a proof runs its checks.') ??
    (choice.since === '' ? 'Name the git ref first.' : null) ??
    (source === 'since' ? null : status?.whyNot)
  const start = () => (refusal ? toast(refusal, 'warn') : proveWork(project, choice))
  useCommand('accept', start)

  return (
    <Page
      narrow
      title={`Your changes in ${project.name}`}
      description="Run the checks with and without them, and see what each test says. Nothing is stashed or written."
    >
      <dl className="ledger">
        <Line label="Work">
          <Segmented label="Work to prove" value={source} options={options} onChange={setPicked} />
          {source === 'since' && (
            <input
              className="input mono"
              aria-label="Git ref"
              value={ref}
              onChange={({ target }) => setRef(target.value)}
            />
          )}
          {error && <Callout tone="bad">{error}</Callout>}
          {status ? <Summary status={status} /> : !error && <p className="muted">…</p>}
        </Line>
        <ChecksLine project={project} />
        {proving ? <SoFar /> : <LastProof project={project} digest={status?.digest} />}
      </dl>
      {!project.trusted && (
        <NoticeCallout
          project={project}
          notice={{ code: 'untrusted', message: 'This project is not trusted, so its checks can’t run.' }}
        />
      )}
      <SandboxWarning />
      <div className="row">
        <Button
          variant="primary"
          size="large"
          icon={FlaskConical}
          refusal={refusal}
          busy={proving}
          onClick={start}
        >
          Prove my changes
        </Button>
        <span className="muted">
          <Keys command="accept" />
        </span>
      </div>
    </Page>
  )
}
