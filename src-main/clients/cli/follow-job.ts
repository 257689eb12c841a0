// Follows work that another process is doing.
import { once } from 'node:events'
import { may } from '../../core/approvals/roles.ts'
import type { Change } from '../../core/change.ts'
import { isRun, type Job, jobTitle } from '../../core/job.ts'
import { type Run, whyNotDirect } from '../../core/run.ts'
import type { ServiceEvent } from '../../use-case/events.ts'
import { withProgress } from './progress.ts'
import { answerQuestions, askOnTerminal } from './questions.ts'
import { planText, runText } from './run-text.ts'
import type { Answer, Session, Subscribe } from './session.ts'
import { plain } from './terminal.ts'
import { verdictText } from './verdict-text.ts'

const VERDICT_ACTIONS = ['change.proposed', 'change.revised', 'change.evidence']

const say = (text: string) => console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}`)

function isAbout({ id, project }: Job, event: ServiceEvent): boolean {
  if (event.type === 'run') return event.run.id === id
  if (event.type === 'activity') return event.runId === id
  return event.type === 'mutants' && event.projectPath === project.path
}

async function confirmPlan({ call }: Session, { id }: Run, signal: AbortSignal): Promise<void> {
  const options = [{ id: 'go', label: 'Go ahead', allows: true, always: false }]
  const question = { id, agent: 'The agent', title: 'Go ahead with this plan?', detail: '', options }
  if (await askOnTerminal(question, signal, 'leave it waiting')) await call('run.confirmPlan', { id })
}

/** Says what the run waits for. Its requester is asked, if they are at this terminal. */
function showWaits(session: Session, mayAnswer: boolean, over: AbortSignal) {
  const shown = new Set<string>()
  const confirmed = new AbortController()
  const isNew = (id: string) => !shown.has(id) && shown.add(id)
  return (event: ServiceEvent) => {
    if (event.type !== 'run') return
    const { id, requester, awaitingPlanConfirmation, questions = [] } = event.run
    if (awaitingPlanConfirmation && isNew(id)) {
      say(planText(event.run).join('\n'))
      if (mayAnswer)
        confirmPlan(session, event.run, AbortSignal.any([confirmed.signal, over])).catch(() => undefined)
      else say(plain(`The plan waits for ${requester} to confirm it.`))
    }
    if (!awaitingPlanConfirmation && shown.has(id)) confirmed.abort()
    for (const { id: questionId, agent, title } of questions)
      if (!mayAnswer && isNew(questionId))
        say(plain(`${agent} asks: ${title}. It waits for ${requester} to answer.`))
  }
}

/** A proof has no timeline, so each of its steps gets a line. */
function showSteps({ id }: Job) {
  let last: string | undefined
  return (event: ServiceEvent) => {
    const label = event.type === 'jobs' && event.jobs.find((job) => job.id === id)?.progress?.label
    if (label && label !== last) say(plain(`· ${(last = label)}`))
  }
}

async function provedBy({ call }: Session, { project, requester, startedAt, mutants }: Job) {
  if (mutants) return mutants.changeId
  const { events } = await call('audit.list', { projectId: project.id, actor: requester, from: startedAt })
  return events.find(({ action, runId }) => VERDICT_ACTIONS.includes(action) && !runId)?.changeId
}

async function outcomeOf(session: Session, job: Job): Promise<Answer> {
  const { call } = session
  const withMutants = ({ id }: Pick<Change, 'id'>) => call('mutants.wait', { id })
  if (isRun(job)) {
    const ended = await call('run.wait', { id: job.id })
    const run = { ...ended, changes: await Promise.all(ended.changes.map(withMutants)) }
    return { json: run, text: runText(run), failed: run.end === 'failed' || run.end === 'cancelled' }
  }
  await call('job.wait', { id: job.id })
  const id = await provedBy(session, job)
  if (!id) return { json: null, text: 'The proof has ended with no new verdict.', failed: true }
  const change = await withMutants({ id })
  return { json: change, text: await verdictText(session, change) }
}

export async function followJob(session: Session, job: Job): Promise<Answer> {
  const { service, actor, call, interrupted } = session
  say(plain(`${jobTitle(job)}. Ctrl+C leaves it going, and "countersign cancel" stops it.`))
  const listeners = new Set<Parameters<Subscribe>[0]>()
  const subscribe: Subscribe = (listener) => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }
  const mayAnswer = process.stdin.isTTY && may(actor.role, 'run') && !whyNotDirect(job, actor.id)
  const show = isRun(job) ? showWaits(session, mayAnswer, interrupted) : showSteps(job)
  const heardOut = Promise.withResolvers<void>()
  const stop = service.follow(call, (event) => {
    if (isAbout(job, event)) for (const listener of listeners) listener(event)
    // After the status line is drawn, which would wipe out a prompt.
    show(event)
    if (event.type === 'jobs' && event.jobs.every(({ id }) => id !== job.id)) heardOut.resolve()
  })
  try {
    return await withProgress(
      session,
      async () => {
        using _questions = mayAnswer ? answerQuestions(session, subscribe) : null
        const outcome = await outcomeOf(session, job)
        // The last lines of its timeline come after its end.
        interrupted.throwIfAborted()
        await Promise.race([heardOut.promise, once(interrupted, 'abort')])
        return outcome
      },
      { subscribe },
    )
  } catch (error) {
    if (!interrupted.aborted) throw error
    return { json: null, text: 'It goes on without you.', failed: true }
  } finally {
    stop()
  }
}
