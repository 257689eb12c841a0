import { Worker } from 'node:worker_threads'
import { Refusal } from '../core/refusal.ts'
import { workerFile } from '../platform/app-files.ts'
import type { Jobs, Reply } from './project.worker.ts'

const IDLE_MS = 20_000

type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>

/** A thread for one borrower at a time. Synchronous file calls there are many times faster than promises here. */
export class ProjectWorker {
  static readonly #idle = new Map<ProjectWorker, NodeJS.Timeout>()

  readonly #thread = new Worker(workerFile(import.meta.url, 'project'), { execArgv: [] })
  readonly #waiting: PromiseWithResolvers<unknown>[] = []
  #failure: unknown = null

  static borrow(): ProjectWorker {
    const [worker, timer] = [...ProjectWorker.#idle].at(-1) ?? [new ProjectWorker()]
    clearTimeout(timer)
    ProjectWorker.#idle.delete(worker)
    return worker
  }

  private constructor() {
    this.#thread.on('message', (reply: Reply) => {
      const call = this.#waiting.shift()
      if (this.#waiting.length === 0) this.#thread.unref()
      if ('value' in reply) call?.resolve(reply.value)
      else call?.reject('refusal' in reply ? new Refusal(reply.refusal, reply.message) : reply.error)
    })
    this.#thread.on('error', (error) => (this.#failure ??= error))
    this.#thread.on('exit', () => {
      this.#failure ??= new Error('The worker that reads the project has stopped.')
      ProjectWorker.#idle.delete(this)
      for (const call of this.#waiting.splice(0)) call.reject(this.#failure)
    })
    this.#thread.unref()
  }

  get stopped(): boolean {
    return this.#failure !== null
  }

  /** Jobs run in the order asked. Cancelling one ends the thread, and rejects once it has ended. */
  async run<Name extends keyof Jobs>(
    name: Name,
    args: Parameters<Jobs[Name]>,
    signal?: AbortSignal,
  ): Promise<Result<Name>> {
    signal?.throwIfAborted()
    if (this.stopped) throw this.#failure
    const call = Promise.withResolvers<unknown>()
    this.#thread.postMessage({ name, args })
    this.#thread.ref()
    this.#waiting.push(call)
    const cancel = () => this.#stop(signal?.reason)
    signal?.addEventListener('abort', cancel)
    try {
      return (await call.promise) as Result<Name>
    } finally {
      signal?.removeEventListener('abort', cancel)
    }
  }

  giveBack(): void {
    if (this.stopped) return
    ProjectWorker.#idle.set(this, setTimeout(() => this.#stop(new Error('Idle')), IDLE_MS).unref())
  }

  #stop(reason: unknown): void {
    this.#failure ??= reason
    ProjectWorker.#idle.delete(this)
    void this.#thread.terminate()
  }
}

export async function withWorker<T>(work: (worker: ProjectWorker) => Promise<T>): Promise<T> {
  const worker = ProjectWorker.borrow()
  try {
    return await work(worker)
  } finally {
    worker.giveBack()
  }
}
