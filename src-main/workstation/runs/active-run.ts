import type { Change } from '../../core/change.ts'
import type { TestCounts } from '../../core/check.ts'
import { confirmed, fixedBy, type Finding } from '../../core/finding.ts'
import type { Project } from '../../core/project.ts'
import type { Activity, Notice, Progress, Run, RunEnd } from '../../core/run.ts'
import type { Agent } from '../../fixers/agent/api.ts'
import { maskText } from '../../secrets/masking.ts'
import type { Db, Writer } from '../../store/store.ts'
import { deleteJob } from '../../store/workstation/jobs.ts'
import { saveActivities, saveRun, type StoredRun } from '../../store/workstation/runs.ts'
import type { WorkstationContext } from '../context.ts'
import type { OwnJob } from '../jobs/jobs.ts'
import { cancellation } from '../jobs/orders.ts'
import { refuseDuringIncident } from '../stoppable.ts'
import { attempt, type Work } from './attempt.ts'
import { FindingPlaces, withDismissals } from './finding-places.ts'
import { newRun } from './new-run.ts'
import { obey } from './obey.ts'
import { stands } from './standing.ts'
import { lastingSummary, summariseRun } from './summary.ts'

const PUBLISH_EVERY_MS = 100
const SAVE_EVERY_MS = 250

/** How the work ended, and what its authors have to add to the summary. */
export interface RunOutcome {
  end: RunEnd
  remarks: string[]
}

/** A run in this process: its state as it grows, and the means to steer and stop it. */
export class ActiveRun {
  readonly context: WorkstationContext
  readonly project: Project
  readonly activities: Activity[] = []
  readonly planConfirmed = Promise.withResolvers<void>()
  readonly places: FindingPlaces
  state: Run
  agent: Agent | null = null
  ended: Promise<void> = Promise.resolve()
  readonly #cancel = new AbortController()
  readonly #job: OwnJob
  #cancelledBy: string | undefined
  #publishing: NodeJS.Timeout | undefined
  #saving: NodeJS.Timeout | undefined
  #unsaved = false
  #ending = false
  #testedWith: string[] = []

  private constructor(context: WorkstationContext, project: Project, state: Run) {
    // A run outlives the call that started it.
    this.context = { ...context, signal: AbortSignal.any([this.#cancel.signal, context.closing]) }
    this.project = project
    this.places = new FindingPlaces(this.context, project)
    this.state = state
    const { id, kind, progress } = state
    this.#job = context.jobs.begin(context, project, { id, kind, progress }, (order, by) =>
      obey(this, order, by),
    )
  }

  /** Logs the start and returns; the work goes on in the background. */
  static async start(
    context: WorkstationContext,
    project: Project,
    { kind, request }: Pick<Run, 'kind' | 'request'>,
    work: Work,
  ): Promise<Run> {
    await refuseDuringIncident(context)
    const shown = request && (await maskText(context.home, request))
    await context.jobs.sweep()
    const run = new ActiveRun(context, project, newRun(kind, project, context.actor.id, shown))
    const started = run.#job.listed.then(() =>
      context.report(
        {
          action: 'run.started',
          summary: `Started a ${kind} of ${project.name}`,
          ...run.ids,
          data: { kind },
        },
        (db) => run.#saveIn(db, true),
      ),
    )
    context.runs.set(run.state.id, run)
    run.ended = started
      .then(() => run.#carryOut(work))
      .finally(() => {
        context.runs.delete(run.state.id)
        return run.#job.end()
      })
    // Whoever waits for the run gets its error, and nobody has to wait.
    run.ended.catch(() => undefined)
    await started
    return run.state
  }

  get ids() {
    return { projectId: this.project.id, runId: this.state.id }
  }

  cancel(by: Writer): void {
    this.#cancelledBy ??= by.actor.id
    this.#cancel.abort(cancellation('run', this.context, by))
  }

  update(fields: Partial<Run>): void {
    this.state = { ...this.state, ...fields }
    this.#publishing ??= setTimeout(() => this.#publish(), PUBLISH_EVERY_MS)
    if ('progress' in fields) this.#job.update({ progress: this.state.progress })
    if (Object.keys(fields).every((field) => field === 'progress')) return
    this.#unsaved = true
    this.#saveSoon()
  }

  /** Stores what has happened so far. That follows every update by itself; wait for it where a crash must not come first. */
  save(): Promise<void> {
    clearTimeout(this.#saving)
    this.#saving = undefined
    return this.context.write(async ({ db }) => {
      if (this.#ending) return
      const unsaved = this.#unsaved
      this.#unsaved = false
      await this.#saveIn(db, unsaved)
    })
  }

  /** The tests with the run's changes as they are now. */
  measured(after: TestCounts | null): void {
    this.#testedWith = this.state.changes.filter(stands).map(({ digest }) => digest)
    this.update({ tests: { ...this.state.tests, after } })
  }

  progress(progress: Progress): void {
    this.update({ progress })
  }

  notice(code: Notice['code'], message: string): void {
    this.update({ notices: [...this.state.notices, { code, message }] })
  }

  note(activity: Omit<Activity, 'at'>): void {
    const dated = { ...activity, at: new Date().toISOString() }
    const index = this.activities.push(dated) - 1
    this.#saveSoon()
    this.context.emit({
      type: 'activity',
      projectPath: this.project.path,
      runId: this.state.id,
      index,
      activity: dated,
    })
  }

  addFinding(finding: Finding): void {
    const { findings } = this.state
    if (!findings.some(({ id }) => id === finding.id)) this.update({ findings: [...findings, finding] })
    else if (!finding.unconfirmed)
      this.update({ findings: findings.map((each) => (each.id === finding.id ? confirmed(each) : each)) })
  }

  /** Adds the change, or its new revision, and saves the run so that a crash does not lose it. */
  async addChange(change: Change, findingIds: readonly string[] = []): Promise<void> {
    const { changes, findings } = this.state
    const index = changes.findIndex(({ id }) => id === change.id)
    this.update({
      changes: index < 0 ? [...changes, change] : changes.with(index, change),
      findings: findings.map((finding) =>
        findingIds.includes(finding.id) ? fixedBy(finding, change) : finding,
      ),
    })
    await this.save()
  }

  /** Takes in a change that the run has skipped, which leaves its findings without a fix. */
  withdrawChange(skipped: Change): Promise<void> {
    this.update({
      findings: this.state.findings.map((finding) => {
        const { changeId, ...unfixed } = finding
        return changeId === skipped.id ? unfixed : finding
      }),
    })
    return this.addChange(skipped)
  }

  /** Marks the findings that the user has dismissed, now or in an earlier run. Gives the ids that this changed. */
  async applyDismissals(): Promise<Map<string, string>> {
    const ids = await this.places.newIds(this.state.findings)
    const mark = await withDismissals(this.context.store.db, this.project.id)
    const findings = mark(this.state.findings.map((each) => ({ ...each, id: ids.get(each.id) ?? each.id })))
    this.update({ findings })
    await this.places.pinDismissed(findings)
    return ids
  }

  #stored(): StoredRun {
    const { changes, ...rest } = this.state
    return {
      ...rest,
      changeIds: changes.map((change) => change.id),
      savedAt: new Date().toISOString(),
      testedWith: this.#testedWith,
      anchors: this.places.anchors,
    }
  }

  async #saveIn(db: Db, withState: boolean): Promise<void> {
    if (withState) await saveRun(db, this.#stored(), this.context)
    await saveActivities(db, this.state.id, this.activities)
    await this.#job.saved(db)
  }

  #saveSoon(): void {
    // A store that can't be written fails the run's next step, or its end, which report it.
    if (!this.#ending) this.#saving ??= setTimeout(() => void this.save().catch(() => {}), SAVE_EVERY_MS)
  }

  #publish(): void {
    clearTimeout(this.#publishing)
    this.#publishing = undefined
    this.context.emit({ type: 'run', run: this.state })
  }

  async #carryOut(work: Work): Promise<void> {
    const { end, remarks } = await attempt(this, work)
    this.#ending = true
    clearTimeout(this.#saving)
    const mask = (text: string) => maskText(this.context.home, text)
    const summary = await mask(summariseRun(this.state, end, remarks))
    const lasting = {
      summary: await mask(lastingSummary(this.state, end, remarks)),
      remarks: await Promise.all(remarks.map(mask)),
    }
    const last = {
      end,
      summary,
      endedAt: new Date().toISOString(),
      progress: null,
      awaitingPlanConfirmation: false,
      ...(this.state.questions && { questions: [] }),
    }
    const { changes, findings, usage } = this.state
    const cancelledBy = end === 'cancelled' ? this.#cancelledBy : undefined
    try {
      await this.context.report(
        {
          action: 'run.ended',
          summary: `The ${this.state.kind} of ${this.project.name} ended: ${end.replace('_', ' ')}`,
          ...this.ids,
          data: { end, changes: changes.length, findings: findings.length, usage: { ...usage }, cancelledBy },
        },
        async (db) => {
          await saveRun(db, { ...this.#stored(), ...last, ...lasting }, this.context)
          await saveActivities(db, this.state.id, this.activities)
          // Whoever sees that it has ended may start the next one.
          await deleteJob(db, this.state.id)
        },
      )
    } finally {
      this.update(last)
      this.#publish()
    }
  }
}
