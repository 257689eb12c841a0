import { count } from '../../core/words.ts'
import { isLocked, removeLock, withLock } from '../../platform/lock.ts'
import type { Store } from '../../store/store.ts'
import { deleteJob, storedJobs } from '../../store/workstation/jobs.ts'
import { saveRun, type StoredRun, storedRun, unendedRuns } from '../../store/workstation/runs.ts'
import type { Caller } from '../../use-case/use-case.ts'
import type { WorkstationContext } from '../context.ts'
import { lockOf } from '../jobs/live.ts'

const REMARK = 'Countersign stopped before this run ended. The changes that it had proved are kept.'

function newsOf({ kind, project, changeIds, model, usage }: StoredRun): string {
  const tokens = usage.inputTokens + usage.outputTokens
  return [
    `Countersign stopped during a ${kind} of ${project.name}, so that run has failed.`,
    ...(model && tokens > 0
      ? [`It had used about ${count(tokens, 'token')} of ${model.name} at ${model.host}.`]
      : []),
    changeIds.length > 0
      ? `It left ${count(changeIds.length, 'change')} to look at.`
      : 'It had proposed no change.',
  ].join(' ')
}

async function endRun(context: WorkstationContext, run: StoredRun): Promise<void> {
  const { id, project, model, unanswered, usage } = run
  const ids = { projectId: project.id, runId: id }
  if (model && unanswered) {
    await context.report({
      action: 'model.called',
      summary: `Called ${model.name} at ${model.host}, and stopped before it answered: about ${count(unanswered.tokens, 'token')}`,
      ...ids,
      data: {
        model: model.name,
        host: model.host,
        inputTokens: unanswered.tokens,
        outputTokens: 0,
        files: unanswered.files,
      },
    })
  }
  const ended: StoredRun = {
    ...run,
    end: 'failed',
    endedAt: run.savedAt ?? run.startedAt,
    progress: null,
    awaitingPlanConfirmation: false,
    ...(run.questions && { questions: [] }),
    summary: REMARK,
    remarks: [REMARK],
  }
  await context.report(
    { action: 'run.ended', summary: REMARK, ...ids, data: { end: 'failed', usage: { ...usage } } },
    (db) => saveRun(db, ended, context),
  )
}

async function abandoned<Work extends { id: string }>(home: string, all: Work[]): Promise<Work[]> {
  const held = await Promise.all(all.map(({ id }) => isLocked(home, lockOf(id))))
  return all.filter((_, index) => !held[index])
}

/** Ends the runs and other jobs whose process has died, and says what became of each run. */
export async function endInterruptedRuns(
  store: Store,
  home: string,
  contextFor: (caller: Caller) => WorkstationContext,
): Promise<string[]> {
  const news: string[] = []
  for (const { id, caller } of await abandoned(home, await unendedRuns(store.db))) {
    await withLock(home, 'interrupted-runs', async () => {
      const run = await storedRun(store.db, id)
      // It may have ended by itself since it was listed, or another process may have ended it.
      if (!run || run.end) return
      await endRun(contextFor(caller), run)
      news.push(newsOf(run))
    })
  }
  for (const { id } of await abandoned(home, await storedJobs(store.db))) {
    await store.tidy((db) => deleteJob(db, id))
    await removeLock(home, lockOf(id))
  }
  return news
}
