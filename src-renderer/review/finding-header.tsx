import { GitPullRequestArrow, Wrench } from 'lucide-react'
import { useState } from 'react'
import type { Finding } from '../../src-main/core/finding.ts'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { TextArea, textIn } from '../components/fields.tsx'
import { ago } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { severityLabels } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useRefusal } from '../shell/session.ts'
import { FindingState } from './finding-state.tsx'
import { startRun, useAgentRefusal } from './start.ts'
import { showSurface } from './store.ts'

export function FindingHeader({ project, finding }: { project: Project; finding: Finding }) {
  const { id, message, why, severity, category, rule, source, path, line, endLine, changeId, dismissed } =
    finding
  const [dismissing, setDismissing] = useState(false)
  const reason: FormDraft = useDraft(`dismiss ${id}`, 'Your reason for dismissing a finding is not saved.')
  const refusal = useRefusal('run')
  const agentRefusal = useAgentRefusal()
  const target = { path: project.path, findingId: id }
  const request = `Fix this problem at ${path}:${line}: ${message}`
  const fix = () =>
    startRun(call('run.task', { ...target, request, context: [{ path, startLine: line, endLine }] }))
  return (
    <header className="subject">
      <div className="subject-title">
        <h1 className="grow">{message}</h1>
        <div className="row">
          {dismissed ? (
            <Button refusal={refusal} onClick={() => call('finding.restore', target).then(refresh)}>
              Restore
            </Button>
          ) : (
            <Button variant="quiet" refusal={refusal} onClick={() => setDismissing(true)}>
              Dismiss…
            </Button>
          )}
          {changeId ? (
            <Button
              variant="primary"
              icon={GitPullRequestArrow}
              onClick={() => showSurface({ kind: 'change', id: changeId })}
            >
              See the fix
            </Button>
          ) : (
            <Button variant="primary" icon={Wrench} refusal={agentRefusal} onClick={fix}>
              Fix this
            </Button>
          )}
        </div>
      </div>
      <p className="row wrap muted small">
        <Badge {...severityLabels[severity]} />
        <FindingState {...finding} />
        <span>
          {category} · <code>{rule}</code> · reported by {source}
        </span>
      </p>
      <p className="subject-reason prose">{why}</p>
      {finding.unconfirmed && (
        <Callout tone="neutral">
          A model reported this, and no test has reproduced it. It may not be real.
        </Callout>
      )}
      {finding.gone && !finding.fixed && (
        <Callout tone="neutral">
          Its line has been edited or removed since. Review again to see whether it still holds.
        </Callout>
      )}
      {dismissed && (
        <Callout tone="neutral">
          Dismissed by {dismissed.actor}, {ago(dismissed.at)}: {dismissed.reason}
        </Callout>
      )}
      {dismissing && (
        <FormDialog
          title="Dismiss this finding"
          description="Later reviews remember it, and the audit log keeps your reason."
          submit="Dismiss"
          draft={reason}
          onSubmit={(values) => call('finding.dismiss', { ...target, reason: textIn(values, 'reason') })}
          onClose={() => setDismissing(false)}
        >
          <TextArea label="Reason" name="reason" required />
        </FormDialog>
      )}
    </header>
  )
}
