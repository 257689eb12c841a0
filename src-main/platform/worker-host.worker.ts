// What every worker thread and process starts with. It loads the module that a job is in when first asked.
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { errorCode, messageOf, Refusal } from '../core/refusal.ts'

type Jobs = Record<string, (...args: unknown[]) => unknown>

/** An error as plain data, since cloning one drops its class and its code. */
export interface Failure {
  message: string
  stack: string | undefined
  code: string | undefined
  refused: boolean
}

function failureOf(error: unknown): Failure {
  if (errorCode(error) === 'ENOSPC') {
    const full = "The disk that holds Countersign's data is full. Free some space and try again."
    return failureOf(new Refusal('unavailable', full))
  }
  const stack = error instanceof Error ? error.stack : undefined
  return { message: messageOf(error), stack, code: errorCode(error), refused: error instanceof Refusal }
}

const modules: Record<string, Promise<Jobs>> = {}

const host = {
  async run(url: string, name: string, args: unknown[]): Promise<{ value: unknown } | Failure> {
    try {
      return { value: await (await (modules[url] ??= import(url)))[name]!(...args) }
    } catch (error) {
      return failureOf(error)
    }
  },
}
export type Host = typeof host

process.on('disconnect', () => process.exit())
createBirpc(host, {
  post: (message) => (parentPort ? parentPort.postMessage(message) : process.send?.(message)),
  on: (listener) => (parentPort ?? process).on('message', listener),
})
