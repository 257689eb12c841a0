import { randomUUID } from 'node:crypto'
import { limits } from '../core/limits.ts'
import type { Environment } from './environment.ts'
import { plainText } from './output.ts'
import { killTree, treeVariable } from './process-tree.ts'

export interface Program {
  argv: string[]
  cwd: string
  env: Environment
}

/** Why Countersign ended a command. */
export type Stop = { why: 'cancelled' | 'time' | 'output' } | { why: 'question'; question: string }

export interface Ending {
  exitCode: number | null
  stop: Stop | null
}

const windows = process.platform === 'win32'

/** On Windows, arguments are joined into a command line as they are, since cmd.exe reads no escapes. */
export const asArgument = (text: string): string => (windows ? `"${text}"` : text)

export const shellArgv = (command: string): string[] =>
  windows
    ? [process.env.ComSpec ?? 'cmd.exe', '/d', '/s', '/c', asArgument(command)]
    : ['/bin/sh', '-c', command]

const yesOrNo = /[[(]y(es)?\/no?[\])]\W*$/i
const question =
  /\?( \(.*\))?$|^\? |\b(pass(word|phrase)|enter|choose|select|name)\b.*[:>]$|press (enter|any key)/i

/** How long a command may stay silent after this line before it counts as waiting for an answer. */
function patienceMs(line: string, finished: boolean): number | null {
  if (yesOrNo.test(line)) return finished ? 30_000 : 3000
  if (finished) return null
  return question.test(line) ? 3000 : /[:>›]$/.test(line) ? 30_000 : null
}

/**
 * A pty may drop its last output when its process exits, and stays open while an orphan holds it. So an
 * outer shell prints the exit code after a marker and waits: all that came before has then been read.
 */
function withEndMarker(argv: string[], marker: string): [string, string[] | string] {
  if (windows) return [argv[0] ?? '', argv.slice(1).join(' ')]
  return ['/bin/sh', ['-c', `"$@"; printf '\\036%s%03d' ${marker} $?; read -r _`, 'sh', ...argv]]
}

export async function runInPty(
  { argv, cwd, env }: Program,
  options: { signal: AbortSignal; timeLimitMs: number; onData: (data: string) => void },
): Promise<Ending> {
  const { spawn } = await import('node-pty')
  const { signal, onData } = options
  if (signal.aborted) return { exitCode: null, stop: { why: 'cancelled' } }
  const marker = randomUUID()
  const pty = spawn(...withEndMarker(argv, marker), { cwd, env, cols: 100, rows: 30 })
  const exited = new Promise<number>((done) => pty.onExit(({ exitCode }) => done(exitCode)))
  const { promise: ended, resolve: end } = Promise.withResolvers<Ending>()
  const stop = (reason: Stop) => end({ exitCode: null, stop: reason })
  const cancel = () => stop({ why: 'cancelled' })
  const timeLimit = setTimeout(() => stop({ why: 'time' }), Math.min(options.timeLimitMs, 2 ** 31 - 1))
  let questionTimer: NodeJS.Timeout | undefined
  let recent = ''
  let held = ''
  let total = 0

  function awaitAnswer(data: string) {
    clearTimeout(questionTimer)
    recent = (recent + data).slice(-300)
    const text = plainText(recent)
    const line = text.trimEnd().split('\n').at(-1)?.trim() ?? ''
    const patience = patienceMs(line, /\n\s*$/.test(text))
    if (patience) questionTimer = setTimeout(() => stop({ why: 'question', question: line }), patience)
  }

  const markerLength = 1 + marker.length + 3
  const reading = pty.onData((chunk) => {
    const text = held + chunk
    const found = text.indexOf(`\x1e${marker}`)
    const start = found >= 0 ? found : text.lastIndexOf('\x1e')
    const whole = found >= 0 && text.length - found >= markerLength
    const cut = whole || (start >= 0 && text.length - start < markerLength) ? start : text.length
    held = whole ? '' : text.slice(cut)
    if (cut > 0) onData(text.slice(0, cut))
    awaitAnswer(text.slice(0, cut))
    if (whole) end({ exitCode: Number(text.slice(cut + markerLength - 3, cut + markerLength)), stop: null })
    if ((total += chunk.length) > limits.outputBytes) stop({ why: 'output' })
  })
  signal.addEventListener('abort', cancel)
  // Elsewhere the outer shell exits only when something kills it.
  void exited.then((exitCode) => end({ exitCode: windows ? exitCode : null, stop: null }))

  const ending = await ended
  reading.dispose()
  clearTimeout(timeLimit)
  clearTimeout(questionTimer)
  signal.removeEventListener('abort', cancel)
  if (!windows || ending.stop) await killTree(pty.pid, env[treeVariable])
  await exited
  return ending
}

export function describeStop(stop: Stop, timeLimitMs: number): string {
  switch (stop.why) {
    case 'cancelled':
      return 'It was cancelled.'
    case 'time':
      return `It was stopped after ${Math.ceil(timeLimitMs / 1000)} s. Look for something that hangs; a check's time limit is in the project's check settings.`
    case 'output':
      return `It was stopped after printing ${limits.outputBytes / 2 ** 20} MB. Look for a loop that prints.`
    case 'question':
      return `It was stopped because it asked "${stop.question}", and Countersign never answers. Give the command a flag that skips the question.`
  }
}
