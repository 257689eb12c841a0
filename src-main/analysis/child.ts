// Parsers are native code: in a process of their own they can neither stall the app nor crash it.
import { fork } from 'node:child_process'
import { messageOf } from '../core/refusal.ts'

type Reply<Output> = { output: Output } | { error: string }

export interface Child<Input, Output> {
  /** One question at a time. Rejects if the process ends first. */
  ask(input: Input): Promise<Output>
  readonly running: boolean
  stop(): void
}

/** Starts a worker file that calls `answer`. While it has no question, it keeps nobody from exiting. */
export function startChild<Input extends object, Output>(
  file: string,
  signal?: AbortSignal,
): Child<Input, Output> {
  const child = fork(file, {
    signal,
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  let waiting: PromiseWithResolvers<Output> | undefined
  child.on('error', (error) => waiting?.reject(error))
  child.on('exit', (code, killedBy) =>
    waiting?.reject(new Error(`its process ended with ${killedBy ?? code}`)),
  )
  child.on('message', (reply: Reply<Output>) => {
    child.unref()
    child.channel?.unref()
    if ('error' in reply) waiting?.reject(new Error(reply.error))
    else waiting?.resolve(reply.output)
  })
  return {
    ask(input) {
      waiting = Promise.withResolvers()
      child.ref()
      child.channel?.ref()
      child.send(input)
      return waiting.promise
    },
    get running() {
      return child.connected && !child.killed
    },
    stop: () => void child.kill(),
  }
}

export function answer<Input, Output>(work: (input: Input) => Promise<Output>): void {
  const send = (reply: Reply<Output>) => process.send?.(reply)
  process.on('disconnect', () => process.exit())
  process.on('message', (input: Input) => {
    work(input).then(
      (output) => send({ output }),
      (error: unknown) => send({ error: messageOf(error) }),
    )
  })
}
