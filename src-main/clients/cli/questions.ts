import { createInterface } from 'node:readline/promises'
import type { Question } from '../../core/outside-agent.ts'
import type { Session, Subscribe } from './session.ts'
import { indent, paint, plain } from './terminal.ts'

const DETAIL_LINES = 30

export async function askOnTerminal(
  { agent, title, detail, options }: Question,
  signal: AbortSignal,
  otherwise = 'refuse',
) {
  const lines = plain(detail).split('\n')
  const rest = lines.length > DETAIL_LINES ? [`and ${lines.length - DETAIL_LINES} more lines`] : []
  const choices = options.map(({ label }, index) => plain(`${index + 1}. ${label}`))
  const body = [...(detail ? lines.slice(0, DETAIL_LINES) : []), ...rest, ...choices].join('\n')
  process.stderr.write(`\r\x1b[K${paint('bold', `${agent} asks: ${title}`)}\n${indent(body)}\n`)
  // Left to the terminal, Ctrl+C still cancels the run.
  const reader = createInterface({ input: process.stdin, output: process.stderr, terminal: false })
  const ended = new Promise<string>((done) => reader.once('close', () => done('')))
  try {
    const typed = await Promise.race([
      reader.question(`Choose a number, or press Enter to ${otherwise}: `, { signal }),
      ended,
    ])
    return /^\s*y(es)?\s*$/i.test(typed) ? allowingOnce(options) : options[Number(typed) - 1]?.id
  } finally {
    reader.close()
  }
}

const allowingOnce = (options: Question['options']) =>
  (options.find(({ allows, always }) => allows && !always) ?? options.find(({ allows }) => allows))?.id

async function choose({ options }: Session, question: Question, signal: AbortSignal) {
  if (options.allow) return allowingOnce(question.options)
  if (process.stdin.isTTY) return askOnTerminal(question, signal)
  console.error(
    plain(`${question.agent} asks: ${question.title}. There is no terminal to ask you on. --allow says yes.`),
  )
  return undefined
}

/** Puts an outside agent's requests for permission to the user, one at a time, until it is disposed of. */
export function answerQuestions(
  session: Session,
  subscribe: Subscribe = (listener) => session.service.subscribe(listener),
): Disposable {
  const asked = new Set<string>()
  let current: { id: string; withdrawn: AbortController } | null = null
  const unsubscribe = subscribe((event) => {
    if (event.type !== 'run') return
    const { id, questions: [question] = [] } = event.run
    if (current && current.id !== question?.id) current.withdrawn.abort()
    if (!question || asked.has(question.id)) return
    asked.add(question.id)
    current = { id: question.id, withdrawn: new AbortController() }
    choose(session, question, current.withdrawn.signal)
      .then((optionId) => session.call('run.answer', { id, questionId: question.id, optionId }))
      // The agent has stopped waiting, and the run says why.
      .catch(() => undefined)
  })
  return {
    [Symbol.dispose]() {
      unsubscribe()
      current?.withdrawn.abort()
    },
  }
}
