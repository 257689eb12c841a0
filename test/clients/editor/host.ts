import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createMessageConnection } from 'vscode-jsonrpc/node'
import type { Notifications, Requests } from '../../../src-main/clients/editor/contract.ts'
import { cleanEnvironment, programPath } from '../../support/processes.ts'

/** The real `countersign host`, initialized. Playwright uses it too, so the caller stops it. */
export async function startHost(home: string, env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [programPath(), 'host'], {
    env: cleanEnvironment({ COUNTERSIGN_HOME: home, ...env }),
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const connection = createMessageConnection(child.stdout, child.stdin)
  const heard: { method: string; params: never }[] = []
  let news = Promise.withResolvers<void>()
  connection.onNotification((method, params) => {
    heard.push({ method, params: params as never })
    news.resolve()
    news = Promise.withResolvers()
  })
  connection.listen()
  const all = <Name extends keyof Notifications>(name: Name): Notifications[Name][] =>
    heard.filter(({ method }) => method === name).map(({ params }) => params)
  const ask = <Name extends keyof Requests>(name: Name, params: object = {}) =>
    connection.sendRequest<Requests[Name]['result']>(name, params)
  await ask('initialize', { protocolVersion: 1 })
  return {
    child,
    connection,
    ask,
    all,
    /** The first such notification, which may have come already. */
    hears: async <Name extends keyof Notifications>(
      name: Name,
      wanted: (params: Notifications[Name]) => unknown,
    ) => {
      while (!all(name).some(wanted)) await news.promise
      return all(name).find(wanted)!
    },
    /** Closes its stdin, or sends it the signal, and gives its exit code. */
    stop: async (signal?: NodeJS.Signals) => {
      if (signal) child.kill(signal)
      else child.stdin.end()
      return (await exited)[0]
    },
  }
}
