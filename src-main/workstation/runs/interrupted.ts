import { count } from '../../core/words.ts'
import type { Db } from '../../store/store.ts'
import { saveRun, type StoredRun, storedRun, unendedRuns } from '../../store/workstation/runs.ts'
import type { Caller } from '../../use-case/use-case.ts'
import type { WorkstationContext } from '../context.ts'
import { isUnderWay } from '../under-way.ts'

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
    summary: REMARK,
    remarks: [REMARK],
  }
  await context.report(
    { action: 'run.ended', summary: REMARK, ...ids, data: { end: 'failed', usage: { ...usage } } },
    (db) => saveRun(db, ended, context),
  )
}

/** Ends the runs whose process has died, and says what became of each. */
export async function endInterruptedRuns(
  db: Db,
  contextFor: (caller: Caller) => WorkstationContext,
): Promise<string[]> {
  const news: string[] = []
  for (const unended of await unendedRuns(db)) {
    const run = isUnderWay(unended) ? null : await storedRun(db, unended.id)
    // It may have ended by itself since it was listed.
    if (!run || run.end) continue
    await endRun(contextFor(unended.caller), run)
    news.push(newsOf(run))
  }
  return news
}
