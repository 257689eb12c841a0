// What every worker thread and process starts with. It loads the module that a job is in when first asked.
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { errorCode, Refusal } from '../core/refusal.ts'
import { systemTrouble } from '../core/system-errors.ts'

type Jobs = Record<string, (...args: unknown[]) => unknown>

/** An error as plain data, since cloning one drops its class and its code. */
export interface Failure {
  message: string
  stack: string | undefined
  code: string | undefined
  /** The file that a system error is about. */
  path: string | undefined
  refused: boolean
}

function failureOf(error: unknown): Failure {
  return {
    message: error instanceof Error ? error.message : String(error),
    stack: error instanceof Error ? error.stack : undefined,
    code: errorCode(error),
    path: systemTrouble(error)?.path ?? undefined,
    refused: error instanceof Refusal,
  }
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
