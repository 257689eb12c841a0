import { Check, GitPullRequestArrow, History, ListTodo, ScanSearch } from 'lucide-react'
import type { Project } from '../../src-main/core/project.ts'
import type { Run, RunSummary } from '../../src-main/core/run.ts'
import { ApplyAll } from '../changes/apply-dialog.tsx'
import { ChangeList } from '../changes/change-list.tsx'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { ago, dateTime } from '../components/format.ts'
import { runEndLabels } from '../components/labels.ts'
import { Menu, MenuItem } from '../components/menu.tsx'
import { Empty } from '../components/states.tsx'
import { Tabs } from '../components/tabs.tsx'
import { describeWork, hasWork, useWork } from '../work/choices.ts'
import { FileList } from './file-list.tsx'
import { FindingList } from './finding-list.tsx'
import { showRun, showSurface, useReview } from './store.ts'
import { useChangesOf } from './talk.tsx'

function WorkRow({ project }: { project: Project }) {
  const current = useReview(({ surface }) => surface.kind === 'work')
  const { data } = useWork(project)
  return (
    <div className="run-row" data-selected={current}>
      <button
        type="button"
        className="row grow"
        aria-current={current}
        onClick={() => showSurface({ kind: 'work' })}
      >
        <strong>My changes</strong>
        <span className="grow clip muted small">
          {hasWork(data) ? describeWork(data) : data && 'none to prove'}
        </span>
      </button>
    </div>
  )
}

function RunRow({ run, runs }: { run: Run; runs: RunSummary[] }) {
  const current = useReview(({ surface }) => surface.kind === 'report')
  return (
    <div className="run-row" data-selected={current}>
      <button
        type="button"
        className="row grow"
        aria-current={current}
        onClick={() => showSurface({ kind: 'report' })}
      >
        <strong>Report</strong>
        <span className="grow clip muted small">
          {run.kind}, {ago(run.startedAt)}
        </span>
        <Badge {...(run.end ? runEndLabels[run.end] : { label: 'Running', tone: 'accent' })} />
      </button>
      <Menu
        align="start"
        trigger={<Button variant="quiet" size="small" icon={History} label="Earlier runs" />}
      >
        {runs.map((other) => (
          <MenuItem
            key={other.id}
            icon={other.id === run.id ? Check : undefined}
            detail={`${dateTime(other.startedAt)} · ${other.summary}`}
            onSelect={() => showRun(other)}
          >
            {other.request?.slice(0, 80) ?? 'Review'}
          </MenuItem>
        ))}
      </Menu>
    </div>
  )
}

function RunChanges({ run }: { run: Run | undefined }) {
  const selected = useReview(({ surface }) => (surface.kind === 'change' ? surface.id : null))
  const changes = useChangesOf(run)
  if (changes.length === 0) {
    return (
      <Empty icon={GitPullRequestArrow} title={run?.end ? 'This run made no change' : 'No changes yet'}>
        Each fix appears here with its proof.
      </Empty>
    )
  }
  return (
    <>
      <ChangeList
        changes={changes}
        selected={selected}
        onSelect={(id) => showSurface({ kind: 'change', id })}
      />
      {(run?.attempts?.length ?? 0) < 2 && <ApplyAll changes={changes} />}
    </>
  )
}

export function Sidebar({
  project,
  runs,
  run,
}: {
  project: Project
  runs: RunSummary[]
  run: Run | undefined
}) {
  const tab = useReview((review) => review.tab)
  const changes = useChangesOf(run)
  const tabs = [
    {
      value: 'findings',
      label: 'Findings',
      count: run?.findings.filter(({ dismissed }) => !dismissed).length,
    },
    { value: 'changes', label: 'Changes', count: changes.length },
    { value: 'files', label: 'Files' },
  ] as const
  return (
    <div className="fill">
      {project.git && <WorkRow project={project} />}
      <div className="run-starters">
        <Button icon={ScanSearch} command="newReview" onClick={() => showSurface({ kind: 'newReview' })}>
          New review
        </Button>
        <Button icon={ListTodo} command="newTask" onClick={() => showSurface({ kind: 'newTask' })}>
          New task
        </Button>
      </div>
      {run && <RunRow run={run} runs={runs} />}
      <Tabs label="This run" tabs={tabs} value={tab} onChange={(next) => useReview.setState({ tab: next })}>
        {tab === 'findings' && <FindingList run={run} />}
        {tab === 'changes' && <RunChanges run={run} />}
        {tab === 'files' && <FileList project={project} />}
      </Tabs>
    </div>
  )
}
