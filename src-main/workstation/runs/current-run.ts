// A run as it stands now. Its changes and its folder move on after it, so what rests on them is worked out afresh.
import type { Change } from '../../core/change.ts'
import { type Finding, fixedBy } from '../../core/finding.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { maskText } from '../../secrets/masking.ts'
import { runsAt, type StoredRun, storedRun } from '../../store/workstation/runs.ts'
import type { WorkstationContext } from '../context.ts'
import { liveJob } from '../jobs/live.ts'
import { atPresentLines, withDismissals } from './finding-places.ts'
import { stands } from './standing.ts'
import { summariseRun } from './summary.ts'

async function changesWithIds(
  { gate }: WorkstationContext,
  ids: string[],
  known: Change[],
): Promise<Change[]> {
  // A run from before this computer connected or disconnected left its changes at the other gate.
  const unlessElsewhere = (error: unknown) =>
    error instanceof Refusal && error.code === 'not_found' ? [] : Promise.reject(error)
  const read = async (id: string) =>
    known.find((change) => change.id === id) ?? gate('change.show', { id }).catch(unlessElsewhere)
  return (await Promise.all([...new Set(ids)].map(read))).flat()
}

/** The gate is asked too, since it may have taken a change just as the run was cut off from it. */
async function changesOf(context: WorkstationContext, { id, changeIds, end }: StoredRun): Promise<Change[]> {
  const cutOff = end === 'failed' || end === 'cancelled'
  // The outage that ended it may still be going on, and the run must be readable to say so.
  const atGate = cutOff ? (await context.gate('change.list', { runId: id }).catch(() => [])).toReversed() : []
  return changesWithIds(context, [...changeIds, ...atGate.map((change) => change.id)], atGate)
}

function testsNow({ tests, testedWith, endedAt }: StoredRun, changes: Change[]): Run['tests'] {
  const atEnd = ({ revisions }: Change) => revisions.findLast(({ at }) => !endedAt || at <= endedAt)?.digest
  const tested = new Set(testedWith ?? changes.filter(stands).map(atEnd))
  const standing = changes.filter(stands)
  const now = new Set(standing.map(({ digest }) => digest))
  if (!tests.before || now.symmetricDifference(tested).size === 0) return tests
  const [only, other] = standing
  const alone =
    only && !other && only.dependsOn.length === 0 && only.evidence?.scope === 'full' && only.evidence.verdict
  if (alone && alone.before && alone.after) return { before: alone.before, after: alone.after }
  return { before: tests.before, after: null, outdated: true }
}

/** The changes that were made for each finding, by this run or by a task that was asked to fix it. */
async function fixIdsOf({ store }: WorkstationContext, run: StoredRun): Promise<Map<string, string[]>> {
  const fixIds = new Map(run.findings.map(({ id, changeId }) => [id, changeId ? [changeId] : []]))
  for (const { id, kind } of fixIds.size > 0 ? await runsAt(store.db, run.project.path) : []) {
    const task = kind === 'task' && id !== run.id ? await storedRun(store.db, id) : null
    for (const { id: findingId, changeId } of task?.findings ?? [])
      if (changeId) fixIds.get(findingId)?.push(changeId)
  }
  return fixIds
}

async function withFixes(context: WorkstationContext, run: StoredRun, own: Change[]): Promise<Finding[]> {
  const fixIds = await fixIdsOf(context, run)
  const changes = await changesWithIds(context, [...fixIds.values()].flat(), own)
  // One that was applied before this run found the problem did not fix it.
  const standing = changes.filter(
    (change) => stands(change) && (change.status !== 'applied' || change.updatedAt > run.startedAt),
  )
  return run.findings.map(({ changeId: _then, ...finding }) => {
    const fix = standing.find(
      ({ id, author, files }) =>
        fixIds.get(finding.id)?.includes(id) &&
        (author.engine !== 'lint' || files.some(({ path }) => path === finding.path)),
    )
    return fix ? { ...fixedBy(finding, fix), ...(fix.status === 'applied' && { fixed: true }) } : finding
  })
}

export async function currentRun(context: WorkstationContext, id: string): Promise<Run> {
  const active = context.runs.get(id)
  if (active && !active.state.end) return active.state
  await context.jobs.sweep()
  const stored = await storedRun(context.store.db, id)
  if (!stored) throw new Refusal('not_found', `There is no run "${id}" on this computer.`)
  const { changeIds: _ids, savedAt: _at, testedWith: _with, anchors = {}, remarks, ...rest } = stored
  const changes = await changesOf(context, stored)
  const mark = await withDismissals(context.store.db, rest.project.id)
  const findings = await atPresentLines(
    rest.project.path,
    mark(await withFixes(context, stored, changes)),
    anchors,
  )
  const run = { ...rest, changes, findings, tests: testsNow(stored, changes) }
  if (!run.end) return { ...run, progress: (await liveJob(context, id))?.progress ?? run.progress }
  if (!remarks && run.tests === stored.tests) return run
  return { ...run, summary: await maskText(context.home, summariseRun(run, run.end, remarks ?? [])) }
}
