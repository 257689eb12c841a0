import { FileInput, GitPullRequestArrow, History, Inbox } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { Change } from '../../src-main/core/change.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Split } from '../components/split.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { Tabs } from '../components/tabs.tsx'
import { WithDock } from '../dock/dock.tsx'
import { makeRoomForDiff } from '../dock/store.ts'
import { preloadDiffEditor } from '../editor/editors.tsx'
import { useCommand } from '../shell/commands.ts'
import { showChange, useNavigation } from '../shell/navigation.ts'
import { tourApprovals } from '../shell/projects.ts'
import { useLiveRuns } from '../shell/runs.ts'
import { useProject, useRefusal } from '../shell/session.ts'
import { StartButton } from '../shell/start-button.tsx'
import { ApplyAll } from './apply-dialog.tsx'
import { ChangeList, nextOpen } from './change-list.tsx'
import { ChangeView } from './change-view.tsx'
import { useHeldPlace } from './held-place.ts'
import { proposePatchFile } from './store.ts'
import { UndoStrip } from './undo-strip.tsx'

const PAGE = 100

const ProposePatch = ({ path }: { path: string }) => (
  <Button
    variant="quiet"
    size="small"
    icon={FileInput}
    label="Propose a patch file…"
    refusal={useRefusal('propose')}
    onClick={() => proposePatchFile(path)}
  />
)

function NothingOpen() {
  const refusal = useRefusal('run')
  const actions = (
    <>
      <StartButton />
      <Button refusal={refusal} onClick={tourApprovals}>
        Tour the approvals
      </Button>
    </>
  )
  return (
    <Empty icon={GitPullRequestArrow} title="No change is open" action={actions}>
      Changes come from your own work, a review, a task or a patch. Each is proved, and then decided.
    </Empty>
  )
}

export default function ChangesPane() {
  const project = useProject()
  const selected = useNavigation((navigation) => navigation.changeId)
  const [tab, setTab] = useState<'open' | 'history'>('open')
  const [limit, setLimit] = useState(PAGE)
  const projectId = project?.id
  // What awaits this actor is listed from every project.
  const awaiting = useQuery('change.list', { awaitingMe: true })
  const open = useQuery('change.list', {
    projectId,
    orNoProject: true,
    status: ['pending', 'approved', 'changes_requested', 'blocked'],
    limit: 500,
  })
  const history = useQuery(
    'change.list',
    tab === 'history' ? { projectId, status: ['applied', 'undone', 'rejected', 'skipped'], limit } : null,
    { keepLast: true },
  )

  const mine = useHeldPlace(
    awaiting.data?.toReversed() ?? [],
    open.data?.find(({ id }) => id === selected),
  )
  const awaited = new Set(mine.map(({ id }) => id))
  const groupOf = ({ id, status }: Change) =>
    awaited.has(id) ? 'Awaiting you' : status === 'blocked' ? 'Blocked' : 'Awaiting others'
  const others = open.data?.filter(({ id }) => !awaited.has(id)).toReversed() ?? []
  const queue = [...mine, ...others.toSorted((a, b) => groupOf(a).localeCompare(groupOf(b)))]
  const list = tab === 'open' ? { ...open, data: awaiting.data && open.data && queue } : history
  const first = (list.data?.find((change) => change.project?.id === projectId) ?? list.data?.[0])?.id
  useEffect(() => {
    if (!selected && first) showChange(first)
  }, [selected, first])
  useEffect(makeRoomForDiff, [])
  // Monaco loads while the list and the diff are being read.
  useEffect(() => void preloadDiffEditor(), [])
  useCommand('toggleHistory', () => setTab(tab === 'open' ? 'history' : 'open'))

  const listed = list.data?.find(({ id }) => id === selected)
  const recent = useQuery('project.recent', {}, { on: 'never' }).data
  const elsewhere = listed?.project && listed.project.id !== projectId ? listed.project.id : null
  const folder = elsewhere ? recent?.find(({ id }) => id === elsewhere)?.path : project?.path
  const liveRunId = useLiveRuns(({ runs, ended }) => {
    // A reply revises a change in a run of its own, which says more than the one that first made it.
    const concernsIt =
      (!listed?.runId && ended?.project.path === folder) || ended?.changes.some(({ id }) => id === selected)
    return runs.find((run) => run.project.path === folder)?.id ?? (concernsIt ? ended?.id : null)
  })
  const tabs = [
    { value: 'open', label: 'Open', count: queue.length },
    { value: 'history', label: 'History' },
  ] as const
  const sidebar = (
    <Tabs
      label="Changes"
      tabs={tabs}
      value={tab}
      onChange={setTab}
      actions={project && <ProposePatch path={project.path} />}
    >
      <Loaded query={list}>
        {(changes) =>
          changes.length === 0 ? (
            <Empty
              icon={tab === 'open' ? Inbox : History}
              title={tab === 'open' ? 'Nothing awaits you' : 'No history yet'}
            />
          ) : (
            <ChangeList
              changes={changes}
              selected={selected}
              groupOf={tab === 'open' ? groupOf : undefined}
              onSelect={showChange}
              onEnd={tab === 'history' && changes.length === limit ? () => setLimit(limit + PAGE) : undefined}
            />
          )
        }
      </Loaded>
      {tab === 'open' && project && <ApplyAll changes={open.data ?? []} />}
    </Tabs>
  )
  return (
    <Split name="the list" side="left" size={290} minSize={230} aside={sidebar}>
      <WithDock projectPath={folder ?? ''} runId={liveRunId ?? listed?.runId ?? null}>
        {selected ? (
          <ChangeView
            id={selected}
            listed={listed}
            onAdvance={() => showChange(nextOpen(queue, selected)?.id ?? selected)}
          />
        ) : (
          list.data?.length === 0 && <NothingOpen />
        )}
        <UndoStrip />
      </WithDock>
    </Split>
  )
}
