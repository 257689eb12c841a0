// A verdict is stored and shown first. Its mutants and behaviour, or the search for what broke it, follow here.
import { followUpLabels, type MutantsProgress } from '../../core/job.ts'
import { messageOf } from '../../core/refusal.ts'
import type { ProofSession } from '../../proof/session.ts'
import type { WorkstationContext } from '../context.ts'
import { withProofSession } from '../proof-session.ts'
import { stoppable } from '../stoppable.ts'
import type { Kept, PendingFollowUp, Setting } from './queue.ts'

export type { Kept }

type Job = Kept & PendingFollowUp

function listed(mutants: MutantsProgress) {
  const { seeks, done, total } = mutants
  return {
    mutants,
    progress: { phase: 'prove', label: followUpLabels[seeks], done, total: total ?? undefined } as const,
  }
}

function tell(
  { emit }: WorkstationContext,
  { project }: Setting,
  { progress, listing }: Job,
  running: boolean,
): void {
  listing.update(listed(progress))
  emit({ type: 'mutants', projectPath: project.path, progress, running })
}

function complain({ emit }: WorkstationContext, { project }: Setting, { change }: Job, why: string): void {
  const text = `Nothing more was added to the evidence of "${change.title}". ${why}`
  emit({ type: 'check', projectPath: project.path, activity: { kind: 'check', outcome: 'failed', text } })
}

/** An agent's last check may have tried the mutants already. */
const wantsMutants = ({ asked }: Setting, { change }: Kept) =>
  !asked && change.evidence?.verdict.mutants?.untried !== 0

function enqueue(context: WorkstationContext, setting: Setting, kept: Kept): Job {
  const { id, proof } = kept.change
  const { pending } = context.followUps
  const progress: MutantsProgress = {
    changeId: id,
    seeks: proof === 'failing' ? 'culprit' : wantsMutants(setting, kept) ? 'survivors' : 'differences',
    done: 0,
    total: null,
  }
  const stop = new AbortController()
  const listing = context.jobs.begin(context, setting.project, { kind: 'mutants', ...listed(progress) }, () =>
    stop.abort(),
  )
  const job: Job = { ...kept, progress, listing, stop, ended: Promise.withResolvers() }
  void job.ended.promise.then(() => listing.end())
  pending.get(id)?.stop.abort()
  pending.set(id, job)
  tell(context, setting, job, true)
  void job.ended.promise.then(() => {
    if (pending.get(id) !== job) return
    pending.delete(id)
    tell(context, setting, job, false)
  })
  return job
}

/** Each change has an even share of the time that is left. What was found is stored even when it is stopped. */
async function runAll(context: WorkstationContext, setting: Setting, jobs: Job[], session: ProofSession) {
  let leftMs = setting.budgetMs
  for (const [index, job] of jobs.entries()) {
    const { change, proved, stop } = job
    const isLatest = () => context.followUps.pending.get(change.id) === job
    const startedAt = performance.now()
    const found =
      isLatest() &&
      (await session.followUp(proved, {
        budgetMs: Math.max(0, leftMs),
        shareMs: leftMs / (jobs.length - index),
        stop: stop.signal,
        only: wantsMutants(setting, job) ? undefined : 'behaviour',
        depth: setting.asked?.depth,
        onComparing(isComparing) {
          job.progress = { ...job.progress, seeks: isComparing ? 'differences' : 'survivors', total: null }
          if (isComparing && isLatest()) tell(context, setting, job, true)
        },
        onProgress(done, total) {
          job.progress = { ...job.progress, done, total }
          if (isLatest()) tell(context, setting, job, true)
        },
      }))
    leftMs -= performance.now() - startedAt
    if (found === null) complain(context, setting, job, 'The folder has changed since its checks ran.')
    if (found && (found.mutants ?? found.culprit ?? found.behaviour) && isLatest()) {
      const { id, digest } = change
      await context
        .gate('gate.attachMutants', { id, digest, treeHash: proved.after.treeHash, ...found })
        .catch((error: unknown) => complain(context, setting, job, messageOf(error)))
    }
    job.ended.resolve()
  }
}

/** Returns at once. The work outlives the call that began it, and ends with the service. */
export function followVerdicts(given: WorkstationContext, setting: Setting, kept: readonly Kept[]): void {
  const { project, testCommand, ownCode, budgetMs } = setting
  const context = { ...given, signal: given.closing }
  const current = kept.filter(({ change, proved }) => change.evidence?.treeHash === proved.after.treeHash)
  for (const each of current) context.followUps.remember(each, setting)
  const worthIt = current.filter(({ change }) => budgetMs > 0 && change.proof !== 'untested')
  if (worthIt.length === 0) return
  const jobs = worthIt.map((each) => enqueue(context, setting, each))
  const run = (signal: AbortSignal) =>
    withProofSession(context, project, { signal, testCommand, ownCode, unattended: true }, (session) =>
      runAll(context, setting, jobs, session),
    )
  context.followUps.inTurn(project.path, async () => {
    try {
      if (jobs.some(({ stop }) => !stop.signal.aborted)) await stoppable(context, run, project)
    } catch (error) {
      for (const job of jobs)
        if (context.followUps.pending.get(job.change.id) === job)
          complain(context, setting, job, messageOf(error))
    } finally {
      for (const { ended } of jobs) ended.resolve()
    }
  })
}
