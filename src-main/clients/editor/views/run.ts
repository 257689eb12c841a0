import type { Actor } from '../../../core/actor.ts'
import type { Finding } from '../../../core/finding.ts'
import { jobTitle } from '../../../core/job.ts'
import { type Activity, type Run, whyNotDirect } from '../../../core/run.ts'
import type { ListedJob } from '../../../use-case/events.ts'
import type * as Contract from '../contract.ts'
import { riskView } from './risk.ts'

const tones: Record<Activity['outcome'], Contract.Tone> = { ok: 'neutral', refused: 'warning', failed: 'bad' }

export const activityView = ({ at, outcome, text, detail }: Activity, index: number): Contract.Activity => ({
  index,
  at,
  tone: tones[outcome],
  text,
  detail: detail ?? null,
})

const progressView = (progress: Run['progress']): Contract.Progress | null =>
  progress && { label: progress.label, done: progress.done ?? null, total: progress.total ?? null }

export const jobView = (job: ListedJob): Contract.Job => ({
  id: job.id,
  kind: job.kind,
  folder: job.project.path,
  title: jobTitle(job),
  requester: job.requester,
  here: job.here,
  progress: progressView(job.progress),
  changeId: job.mutants?.changeId ?? null,
})

function riskOf({ changes, plan }: Run): Contract.Risk | null {
  const latest = changes.findLast(({ status }) => status !== 'skipped')
  return latest ? riskView(latest.decision) : plan && riskView(plan.decision, { preview: true })
}

export function runView(run: Run, actor: Actor | null): Contract.Run {
  const { plan } = run
  return {
    id: run.id,
    kind: run.kind,
    folder: run.project.path,
    requester: run.requester,
    request: run.request,
    startedAt: run.startedAt,
    end: run.end,
    progress: progressView(run.progress),
    summary: run.summary,
    notices: run.notices.map(({ message }) => message),
    plan: plan && { summary: plan.summary, steps: plan.steps, files: plan.files, commands: plan.commands },
    awaitsConfirmation: run.awaitingPlanConfirmation,
    questions: (run.questions ?? []).map(({ id, agent, title, detail, options }) => ({
      id,
      agent,
      title,
      detail,
      options: options.map((option) => ({ id: option.id, label: option.label, allows: option.allows })),
    })),
    whyNotDirect: whyNotDirect(run, actor?.id),
    risk: riskOf(run),
    changeIds: run.changes.map(({ id }) => id),
  }
}

export const findingView = (finding: Finding): Contract.Finding => ({
  id: finding.id,
  path: finding.path,
  line: finding.line,
  column: finding.column,
  endLine: finding.endLine,
  endColumn: finding.endColumn,
  severity: finding.severity,
  rule: finding.rule,
  source: finding.source,
  message: finding.message,
  why: finding.why,
  unconfirmed: finding.unconfirmed ?? false,
  changeId: finding.changeId ?? null,
})
