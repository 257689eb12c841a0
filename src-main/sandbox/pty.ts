import { randomUUID } from 'node:crypto'
import { limits } from '../core/limits.ts'
import type { Environment } from './environment.ts'
import { type Allowance, watchLimits } from './limits/watch.ts'
import { spawnOnPipes } from './pipes.ts'
import { killTree, treeVariable } from './process-tree.ts'
import { watchForQuestion } from './questions.ts'

export interface Program {
  argv: string[]
  cwd: string
  env: Environment
  /** Without it, only time and output are limited. */
  allowance?: Allowance
}

/** Why Countersign ended a command. */
export type Stop =
  | { why: 'cancelled' | 'time' | 'output' }
  | { why: 'question'; question: string }
  | { why: 'limit'; problem: string }

export interface Exit {
  exitCode: number | null
  stop: Stop | null
}

const EXIT_CODE_DIGITS = 3

const windows = process.platform === 'win32'

/** On Windows, arguments are joined into a command line as they are, since cmd.exe reads no escapes. */
export const asArgument = (text: string): string => (windows ? `"${text}"` : text)

export const shellArgv = (command: string): string[] =>
  windows
    ? [process.env.ComSpec ?? 'cmd.exe', '/d', '/s', '/c', asArgument(command)]
    : ['/bin/sh', '-c', command]

/**
 * A pty may drop its last output when its process exits, and stays open while an orphan holds it. So an
 * outer shell prints the exit code after a marker and waits: all that came before has then been read.
 */
function withEndMarker(argv: string[], marker: string): [string, string[] | string] {
  if (windows) return [argv[0] ?? '', argv.slice(1).join(' ')]
  return [
    '/bin/sh',
    ['-c', `"$@"; printf '\\036%s%0${EXIT_CODE_DIGITS}d' ${marker} $?; read -r _`, 'sh', ...argv],
  ]
}

/** Parts each chunk into output and, at last, the exit code. What may be half a marker waits for the next. */
function endMarkerReader(marker: string): (chunk: string) => { output: string; exitCode: number | null } {
  const start = `\x1e${marker}`
  const length = start.length + EXIT_CODE_DIGITS
  let held = ''
  return (chunk) => {
    const text = held + chunk
    const found = text.indexOf(start)
    if (found >= 0 && text.length - found >= length) {
      held = ''
      return {
        output: text.slice(0, found),
        exitCode: Number(text.slice(found + start.length, found + length)),
      }
    }
    const partial = text.lastIndexOf('\x1e')
    const cut = partial >= 0 && text.length - partial < length ? partial : text.length
    held = text.slice(cut)
    return { output: text.slice(0, cut), exitCode: null }
  }
}

export async function runInPty(
  { argv, cwd, env, allowance }: Program,
  options: { signal: AbortSignal; timeLimitMs: number; pipes?: boolean; onData: (data: string) => void },
): Promise<Exit> {
  const spawn = options.pipes ? spawnOnPipes : (await import('node-pty')).spawn
  const { signal, onData } = options
  if (signal.aborted) return { exitCode: null, stop: { why: 'cancelled' } }
  const marker = randomUUID()
  const pty = spawn(...withEndMarker(argv, marker), { cwd, env, cols: 100, rows: 30 })
  const exited = new Promise<number>((done) => pty.onExit(({ exitCode }) => done(exitCode)))
  const { promise: ended, resolve: end } = Promise.withResolvers<Exit>()
  const stop = (reason: Stop) => end({ exitCode: null, stop: reason })
  const cancel = () => stop({ why: 'cancelled' })
  const timeLimit = setTimeout(() => stop({ why: 'time' }), Math.min(options.timeLimitMs, 2 ** 31 - 1))
  const questions = watchForQuestion((question) => stop({ why: 'question', question }))
  using _ = watchLimits(pty.pid, allowance, (problem) => stop({ why: 'limit', problem }))
  const read = endMarkerReader(marker)
  let total = 0

  const reading = pty.onData((chunk) => {
    const { output, exitCode } = read(chunk)
    if (output) onData(output)
    questions.add(output)
    if (exitCode !== null) end({ exitCode, stop: null })
    if ((total += chunk.length) > limits.outputBytes) stop({ why: 'output' })
  })
  signal.addEventListener('abort', cancel)
  // Elsewhere the outer shell exits only when something kills it.
  void exited.then((exitCode) => end({ exitCode: windows ? exitCode : null, stop: null }))

  const ending = await ended
  reading.dispose()
  clearTimeout(timeLimit)
  questions.end()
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
    case 'limit':
      return stop.problem
    case 'question':
      return `It was stopped because it asked "${stop.question}", and Countersign never answers. Give the command a flag that skips the question.`
  }
}
