import './review.css'
import { useEffect } from 'react'
import type { Project } from '../../src-main/core/project.ts'
import type { Run } from '../../src-main/core/run.ts'
import { useQuery } from '../bridge/use-query.ts'
import { nextOpen } from '../changes/change-list.tsx'
import { ChangeView } from '../changes/change-view.tsx'
import { UndoStrip } from '../changes/undo-strip.tsx'
import { Split } from '../components/split.tsx'
import { Loaded, Loading } from '../components/states.tsx'
import { WithDock } from '../dock/dock.tsx'
import { useLiveRuns } from '../shell/runs.ts'
import { useProject, useRefusal } from '../shell/session.ts'
import { hasWork, useWork } from '../work/choices.ts'
import { WorkPage } from '../work/work-page.tsx'
import { FileView } from './file-view.tsx'
import { NewReview } from './new-review.tsx'
import { NewTask } from './new-task.tsx'
import { Report } from './report.tsx'
import { Sidebar } from './sidebar.tsx'
import { showSurface, useReview } from './store.ts'

/** A run as it last reported while it goes on, and from the store once it has ended. */
function useRun(id: string | null) {
  const live = useLiveRuns(({ runs }) => runs.find((run) => run.id === id))
  const ended = useLiveRuns((runs) => (runs.ended?.id === id ? runs.ended : undefined))
  const stored = useQuery('run.show', id === null || live ? null : { id })
  return { ...stored, data: live ?? (stored.data?.end ? stored.data : (ended ?? stored.data)) }
}

function Opening({ project }: { project: Project }) {
  const { data, error } = useWork(project)
  const mayRun = useRefusal('run') === null
  const known = !project.git || data !== undefined || error !== null
  useEffect(() => {
    if (known) showSurface({ kind: mayRun && hasWork(data) ? 'work' : 'report' })
  }, [known, mayRun, data])
  return <Loading />
}

function Surface({ project, run }: { project: Project; run: Run | undefined }) {
  const surface = useReview((review) => review.surface)
  const findings = run?.findings ?? []
  const changes = run?.changes ?? []
  if (surface.kind === 'undecided') return <Opening project={project} />
  if (surface.kind === 'work') return <WorkPage project={project} />
  if (surface.kind === 'newTask') return <NewTask project={project} />
  if (surface.kind === 'file')
    return <FileView key={surface.path} project={project} path={surface.path} findings={findings} />
  if (!run || surface.kind === 'newReview') return <NewReview project={project} />
  if (surface.kind === 'change') {
    const advance = () => showSurface({ kind: 'change', id: nextOpen(changes, surface.id)?.id ?? surface.id })
    return (
      <ChangeView id={surface.id} listed={changes.find(({ id }) => id === surface.id)} onAdvance={advance} />
    )
  }
  const finding = surface.kind === 'finding' && findings.find(({ id }) => id === surface.id)
  if (finding)
    return (
      <FileView
        key={finding.path}
        project={project}
        path={finding.path}
        findings={findings}
        finding={finding}
      />
    )
  return <Report project={project} run={run} />
}

function Review({ project }: { project: Project }) {
  // The agent's answer to a comment is a run of its own, and its activity is what to watch.
  const liveId = useLiveRuns((live) => live.runs.find((run) => run.project.path === project.path)?.id)
  const runs = useQuery(
    'run.list',
    { path: project.path },
    { on: liveId ? 'never' : 'changed', keepLast: true },
  )
  const runId = useReview((review) => review.runId) ?? runs.data?.[0]?.id ?? null
  const run = useRun(runId)
  const sidebar = <Sidebar project={project} runs={runs.data ?? []} run={run.data} />
  const surface = () => <Surface project={project} run={run.data} />
  return (
    <Split name="the list" side="left" size={290} minSize={230} aside={sidebar}>
      <WithDock projectPath={project.path} runId={liveId ?? runId}>
        <Loaded<unknown> query={runId === null ? runs : run}>{surface}</Loaded>
        <UndoStrip />
      </WithDock>
    </Split>
  )
}

export default function ReviewPane() {
  const project = useProject()
  return project && <Review project={project} />
}
