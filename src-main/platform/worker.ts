import { fork } from 'node:child_process'
import type { EventEmitter } from 'node:events'
import { fileURLToPath } from 'node:url'
import { Worker as Thread } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import { Refusal, type RefusalCode } from '../core/refusal.ts'
import type { Failure, Host } from './worker-host.worker.ts'

/** Native code, such as a parser, belongs in a process, where it can't crash the app. */
export type WorkerKind = 'thread' | 'process'

export type JobArguments<Job> = Job extends (...args: infer Arguments) => unknown ? Arguments : never
type JobResult<Job> = Job extends (...args: never) => infer Result ? Awaited<Result> : never

/** Calls a function that a worker module exports. Cancelling ends the worker, and rejects once it has ended. */
export type RunJob<Jobs> = <Name extends keyof Jobs & string>(
  name: Name,
  args: JobArguments<Jobs[Name]>,
  signal?: AbortSignal,
) => Promise<JobResult<Jobs[Name]>>

/** The module `NAME.worker.ts` beside the one at `moduleUrl`, or what the build made of it. */
export const workerUrl = (moduleUrl: string, name: string): string =>
  new URL(`${name}.worker.${moduleUrl.endsWith('.ts') ? 'ts' : 'js'}`, moduleUrl).href

interface Channel {
  events: EventEmitter
  post: (message: object) => void
  keepAlive(how: 'ref' | 'unref'): void
  kill(): void
}

function open(kind: WorkerKind): Channel {
  const entry = new URL(workerUrl(import.meta.url, 'worker-host'))
  if (kind === 'thread') {
    const thread = new Thread(entry, { execArgv: [] })
    return {
      events: thread,
      post: (message) => thread.postMessage(message),
      keepAlive: (how) => thread[how](),
      kill: () => void thread.terminate(),
    }
  }
  // Electron starts the child as Node only when it is given a string.
  const child = fork(fileURLToPath(entry), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  return {
    events: child,
    post: (message) => child.send(message),
    keepAlive: (how) => [child, child.channel].forEach((handle) => handle?.[how]()),
    kill: () => child.kill(),
  }
}

const errorOf = ({ message, stack, code, path, refused }: Failure): Error =>
  refused
    ? new Refusal(code as RefusalCode, message)
    : Object.assign(new Error(message), { stack, code, path })

/** A thread or process that runs jobs. While it has none, it keeps nobody from exiting. */
export class Worker {
  readonly #channel: Channel
  readonly #host: BirpcReturn<Host>
  readonly #ended = Promise.withResolvers<void>()
  #stopped: { reason: unknown } | null = null
  #calls = 0

  constructor(kind: WorkerKind) {
    const channel = (this.#channel = open(kind))
    this.#host = createBirpc<Host>(
      {},
      { post: channel.post, on: (listener) => void channel.events.on('message', listener), timeout: -1 },
    )
    const end = (reason: unknown) => {
      void this.stop(reason)
      void this.#host.$rejectPendingCalls(({ reject }) => reject(this.#stopped?.reason))
      this.#ended.resolve()
    }
    channel.events.on('error', end)
    channel.events.on('exit', (code, signal) => end(new Error(`its ${kind} ended with ${signal ?? code}`)))
    channel.keepAlive('unref')
  }

  get stopped(): boolean {
    return this.#stopped !== null
  }

  /** Runs the jobs of the module at `url`. They start in the order asked, and may overlap. */
  jobs<Jobs>(url: string): RunJob<Jobs> {
    return async (name, args, signal) => {
      signal?.throwIfAborted()
      if (this.#stopped) throw this.#stopped.reason
      const cancel = () => void this.stop(signal?.reason)
      signal?.addEventListener('abort', cancel)
      if (this.#calls++ === 0) this.#channel.keepAlive('ref')
      try {
        const reply = await this.#host.run(url, name, args)
        if ('value' in reply) return reply.value as never
        throw errorOf(reply)
      } finally {
        signal?.removeEventListener('abort', cancel)
        if (--this.#calls === 0 && !this.stopped) this.#channel.keepAlive('unref')
      }
    }
  }

  /** Jobs under way, and later ones, reject with `reason`. */
  stop(reason: unknown = new Error('The worker was stopped.')): Promise<void> {
    if (!this.#stopped) {
      this.#stopped = { reason }
      this.#channel.keepAlive('ref')
      this.#channel.kill()
    }
    return this.#ended.promise
  }
}
