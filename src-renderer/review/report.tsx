import { Copy, Download, ScrollText } from 'lucide-react'
import type { Project } from '../../src-main/core/project.ts'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { copyText, saveText } from '../bridge/use-action.ts'
import { isOpen } from '../changes/store.ts'
import { Badge, LineCounts } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { originOf, proofLabels, statusLabels } from '../components/labels.ts'
import { Menu, MenuItem } from '../components/menu.tsx'
import { Card, Page } from '../components/page.tsx'
import { showAudit } from '../shell/navigation.ts'
import { Coverage } from './coverage.tsx'
import { FailingTests } from './failing-tests.tsx'
import { Figures } from './figures.tsx'
import { NoticeCallout } from './notices.tsx'
import { QuestionCard, Ranking } from './outside-agents.tsx'
import { PlanCard } from './plan.tsx'
import { Regressions } from './regressions.tsx'
import { showSurface } from './store.ts'
import { NothingCame, Talk } from './talk.tsx'

function Exports({ run }: { run: Run }) {
  const report = (format: 'markdown' | 'sarif') => call('run.report', { id: run.id, format })
  const name = `${run.project.name}-${run.kind}`
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem icon={Download} onSelect={async () => saveText(`${name}.md`, await report('markdown'))}>
        Report as Markdown…
      </MenuItem>
      <MenuItem icon={Download} onSelect={async () => saveText(`${name}.sarif`, await report('sarif'))}>
        Findings as SARIF…
      </MenuItem>
      <MenuItem icon={Copy} onSelect={async () => copyText(await report('markdown'), 'the report')}>
        Copy the report
      </MenuItem>
      <MenuItem icon={ScrollText} onSelect={() => showAudit({ runId: run.id })}>
        Show in the audit log
      </MenuItem>
    </Menu>
  )
}

const FilesChanged = ({ run }: { run: Run }) => (
  <Card
    title="Files changed"
    description={
      run.changes.some(isOpen) ? 'In the workspace. Your folder changes only when you apply.' : undefined
    }
  >
    <div className="changed-files">
      <Few items={run.changes} first={30}>
        {({ id, title, files, author, work, proof, status }) => (
          <button key={id} type="button" onClick={() => showSurface({ kind: 'change', id })}>
            <span className="grow">
              {title}
              <span className="row wrap muted small">
                {files.slice(0, 4).map((file) => (
                  <span key={file.path}>
                    <code>{file.path}</code> <LineCounts {...file} />
                  </span>
                ))}
                {files.length > 4 && `and ${files.length - 4} more`}
              </span>
            </span>
            <span className="muted small">{originOf({ author, work })}</span>
            <Badge {...proofLabels[proof]} />
            {status !== 'approved' && <Badge {...statusLabels[status]} />}
          </button>
        )}
      </Few>
    </div>
  </Card>
)

export function Report({ project, run }: { project: Project; run: Run }) {
  const { attempts = [], questions: [question] = [] } = run
  const ranked = attempts.length > 1
  return (
    <Page
      narrow
      title={run.kind === 'task' ? `Task in ${project.name}` : `Review of ${project.name}`}
      description={run.end ? run.summary : `${run.progress?.label ?? 'Starting'}…`}
      actions={run.end && <Exports run={run} />}
    >
      {run.request && <blockquote className="request prose">{run.request}</blockquote>}
      {question && <QuestionCard key={question.id} run={run} question={question} />}
      {ranked ? (
        <Ranking run={run} attempts={attempts} />
      ) : (
        !run.awaitingPlanConfirmation && <Figures run={run} />
      )}
      {run.notices.map((notice, index) => (
        <NoticeCallout key={index} project={project} notice={notice} />
      ))}
      <NothingCame project={project} run={run} />
      {run.changes.length > 0 && !ranked && <FilesChanged run={run} />}
      <Regressions run={run} />
      <FailingTests run={run} />
      {run.plan && <PlanCard run={run} plan={run.plan} />}
      {!ranked && <Talk run={run} />}
      {(run.checked.length > 0 || run.leftOut.length > 0) && <Coverage run={run} />}
    </Page>
  )
}
