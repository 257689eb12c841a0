import { Worker } from 'node:worker_threads'
import { workerFile } from '../../platform/app-files.ts'
import type { Operations } from './repair-planner.worker.ts'

export interface Planner {
  call<N extends keyof Operations>(
    name: N,
    ...args: Parameters<Operations[N]>
  ): Promise<ReturnType<Operations[N]>>
  close(): Promise<void>
}

export function startPlanner(signal: AbortSignal): Planner {
  const worker = new Worker(workerFile(import.meta.url, 'repair-planner'), { execArgv: [] })
  const replies = new Map<number, PromiseWithResolvers<unknown>>()
  let ended: unknown
  let calls = 0
  const end = (reason: unknown) => {
    ended ??= reason
    for (const reply of replies.values()) reply.reject(ended)
  }
  const cancel = () => end(signal.reason)
  signal.addEventListener('abort', cancel)
  worker.on('error', end)
  worker.on('message', ({ id, result, problem }: { id: number; result?: unknown; problem?: string }) => {
    if (problem === undefined) replies.get(id)?.resolve(result)
    else replies.get(id)?.reject(new Error(problem))
    replies.delete(id)
  })
  return {
    async call(name, ...args) {
      if (ended) throw ended
      const reply = Promise.withResolvers<unknown>()
      replies.set(++calls, reply)
      worker.postMessage({ id: calls, name, args })
      return (await reply.promise) as never
    },
    async close() {
      signal.removeEventListener('abort', cancel)
      await worker.terminate()
    },
  }
}
