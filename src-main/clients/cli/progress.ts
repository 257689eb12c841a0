import { stripVTControlCharacters, styleText } from 'node:util'
import { followUpLabels, type MutantsProgress } from '../../core/job.ts'
import type { WorkStatus } from '../../core/project.ts'
import type { Activity, Run } from '../../core/run.ts'
import { count } from '../../core/words.ts'
import type { ServiceEvent } from '../../use-case/events.ts'
import { answerQuestions } from './questions.ts'
import type { Session, Subscribe } from './session.ts'
import { plain } from './terminal.ts'

const LOG_EVERY_SECONDS = 10

interface RunningCheck {
  progress: Extract<ServiceEvent, { type: 'progress' }>['progress']
  seconds: number
}

const marks: Record<Activity['outcome'], string> = { ok: '·', refused: '!', failed: '×' }

function statusOf({ progress, usage }: Run): string {
  if (!progress) return ''
  const { label, done, total, estimateMs } = progress
  const tokens = usage.inputTokens + usage.outputTokens
  return [
    label,
    total ? `${done ?? 0}/${total}` : '',
    estimateMs ? `about ${Math.ceil(estimateMs / 1000)} s` : '',
    tokens > 0 ? count(tokens, 'token') : '',
  ]
    .filter(Boolean)
    .join(', ')
}

function workLine({ kind, files, base }: WorkStatus): string {
  const what = count(files, kind === 'staged' || kind === 'uncommitted' ? `${kind} file` : 'changed file')
  return `Proving ${what} against ${base?.name} (${base?.commit.slice(0, 10)})`
}

const mutantsProgressText = ({ seeks, done, total }: MutantsProgress): string =>
  followUpLabels[seeks] + (total && seeks !== 'culprit' ? `: ${done} of ${total}` : '')

function checkLine({ progress: { kind, purpose, done, total }, seconds }: RunningCheck): string {
  const expected = Math.max(done, total ?? 0)
  const tests = expected > 0 ? `${done > 0 && total ? `${done} of ` : ''}${count(expected, 'test')}, ` : ''
  return `Running the ${kind} check (${purpose}): ${tests}${seconds} s`
}

/** Shows on stderr what is going on while `work` runs: the timeline, and on a terminal a live status line. */
export async function withProgress<T>(
  session: Session,
  work: () => Promise<T>,
  { terminal = false, subscribe = ((listener) => session.service.subscribe(listener)) as Subscribe } = {},
): Promise<T> {
  const { stderr } = process
  const showsOutput = terminal || session.options.verbose
  const live = stderr.isTTY && !showsOutput
  let status = ''
  let check: RunningCheck | null = null
  const draw = (line: string) => {
    const dimmed = line && `${styleText('dim', plain(line), { stream: stderr })}\n`
    stderr.write(live ? `\r\x1b[K${dimmed}${plain(status).slice(0, stderr.columns - 1)}` : dimmed)
  }
  const clock = setInterval(() => {
    if (!check) return
    check.seconds++
    status = checkLine(check)
    // A log has no status line, and a slow suite would look like a hang.
    draw(!stderr.isTTY && !showsOutput && check.seconds % LOG_EVERY_SECONDS === 0 ? status : '')
  }, 1000)
  const unsubscribe = subscribe((event) => {
    if (event.type === 'terminal' && showsOutput)
      stderr.write(stderr.isTTY ? event.data : stripVTControlCharacters(event.data))
    if (event.type === 'work') for (const line of [workLine(event.status), ...event.status.notes]) draw(line)
    if (event.type === 'progress') {
      check = { progress: event.progress, seconds: check?.seconds ?? 0 }
      status = checkLine(check)
      draw('')
    }
    if (event.type === 'mutants') {
      status = event.running ? mutantsProgressText(event.progress) : ''
      draw('')
    }
    if (event.type === 'check') [check, status] = [null, '']
    if (event.type === 'activity' || event.type === 'check')
      draw(`${marks[event.activity.outcome]} ${event.activity.text}`)
    if (event.type !== 'run') return
    status = statusOf(event.run).replaceAll('\n', ' ')
    draw('')
  })
  try {
    return await work()
  } finally {
    unsubscribe()
    clearInterval(clock)
    status = ''
    draw('')
  }
}

/** Starts a run and waits for its end. Ctrl+C cancels it, and what it has proved is kept. */
export function follow(session: Session, start: () => Promise<{ id: string }>): Promise<Run> {
  return withProgress(session, async () => {
    using _questions = answerQuestions(session)
    const { id } = await start()
    const cancel = () => void session.call('run.cancel', { id }).catch(() => undefined)
    if (session.interrupted.aborted) cancel()
    session.interrupted.addEventListener('abort', cancel)
    return await session.call('run.wait', { id })
  })
}
