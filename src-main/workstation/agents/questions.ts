import { once } from 'node:events'
import type { Question } from '../../core/outside-agent.ts'
import { Refusal } from '../../core/refusal.ts'
import type { ActiveRun } from '../runs/active-run.ts'

const waiting = new Map<string, (optionId: string | null) => void>()

/** Shows the question with the run until its requester answers, or `signal` is aborted. */
export async function askRequester(
  run: ActiveRun,
  question: Question,
  signal: AbortSignal,
): Promise<string | null> {
  if (signal.aborted) return null
  const answer = Promise.withResolvers<string | null>()
  waiting.set(question.id, answer.resolve)
  run.update({ questions: [...(run.state.questions ?? []), question] })
  try {
    return await Promise.race([answer.promise, once(signal, 'abort').then(() => null)])
  } finally {
    waiting.delete(question.id)
    run.update({ questions: (run.state.questions ?? []).filter(({ id }) => id !== question.id) })
  }
}

/** Logs the answer, and only then passes it on. Without an option, the request is turned down. */
export async function answerQuestion(
  run: ActiveRun,
  questionId: string,
  optionId: string | undefined,
): Promise<void> {
  const question = run.state.questions?.find(({ id }) => id === questionId)
  const passOn = waiting.get(questionId)
  if (!question || !passOn) throw new Refusal('not_found', 'The agent no longer waits for that answer.')
  const { agent, title, options } = question
  const option = options.find(({ id, allows, always }) =>
    optionId === undefined ? !allows && !always : id === optionId,
  )
  if (optionId !== undefined && !option)
    throw new Refusal('invalid', `${agent} offers only: ${options.map(({ id }) => id).join(', ')}.`)
  const { allows = false, always = false } = option ?? {}
  const summary = `${allows ? 'Allowed' : 'Did not allow'} ${agent}${always ? ', from now on' : ''}: ${title}`
  waiting.delete(questionId)
  try {
    await run.context.report({
      action: 'agent.answered',
      summary,
      ...run.ids,
      data: { agent, allows, always },
    })
  } catch (error) {
    passOn(null)
    throw error
  }
  run.note({ kind: 'user', outcome: allows ? 'ok' : 'refused', text: summary })
  passOn(option?.id ?? null)
}
