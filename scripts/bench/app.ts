import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { pathToFileURL } from 'node:url'
import type { Input, Output, UseCaseName } from '../../src-main/host/use-cases.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import { ensureElectron } from '../setup/electron.js'
import { isRoot } from '../setup/run.js'
import type { Stall } from './measure.ts'

const programs = {
  countersign: appFile(`${process.env.COUNTERSIGN_BUILD ?? 'out'}/main/desktop.js`),
  empty: appFile('scripts/bench/empty-window.mjs'),
}

/** What code that is run in the page may use. */
const pageTools = `
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
  const found = (selector) => new Promise((done) => {
    const look = () => document.querySelector(selector) && (watcher.disconnect(), done(document.querySelector(selector)))
    const watcher = new MutationObserver(look)
    watcher.observe(document, { subtree: true, childList: true, attributes: true })
    look()
  })
  async function call(name, input) {
    const { value, problem } = await countersign.call(name, input)
    if (problem) throw new Error(problem.message)
    return value
  }`

/** Of the main process, since it was last asked. */
interface Strain {
  stall: Stall
  peakBytes: number
}

/** A real window, driven without a debugger, which would slow it. It takes one question at a time. */
export function startWindow(program: keyof typeof programs, home: string, folder?: string) {
  const args = [
    appFile('scripts/bench/probe.mjs'),
    ...(folder ? [folder] : []),
    ...(isRoot ? ['--no-sandbox'] : []),
  ]
  const env = { ...process.env, COUNTERSIGN_HOME: home, BENCH_PROGRAM: pathToFileURL(programs[program]).href }
  const electron = ensureElectron(process.execPath)
  const startedAt = Date.now()
  const child = spawn(electron, args, { env, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
  const exited = once(child, 'exit')

  async function ask<T>(name: string, argument?: unknown): Promise<T> {
    child.send({ name, argument })
    const [{ value, problem }] = await Promise.race([
      once(child, 'message', { signal: AbortSignal.timeout(300_000) }),
      exited.then(() => [{ problem: 'The window closed.' }]),
    ])
    if (problem) throw new Error(problem)
    return value as T
  }

  const inPage = <T>(body: string) => ask<T>('inPage', `(async () => { ${pageTools}; ${body} })()`)

  return {
    pid: child.pid ?? 0,
    startedAt,
    inPage,
    strain: () => ask<Strain>('strain'),
    saveTo: (file: string) => ask<void>('saveTo', file),
    call: <Name extends UseCaseName>(name: Name, input: Input<Name>) =>
      inPage<Output<Name>>(`return call('${name}', ${JSON.stringify(input)})`),
    /** Milliseconds that `body` takes in the page, and what it returns. */
    timed: <T>(body: string) =>
      inPage<{ ms: number; value: T }>(
        `const start = performance.now()
        const value = await (async () => { ${body} })()
        return { ms: performance.now() - start, value }`,
      ),
    async [Symbol.asyncDispose]() {
      if (child.connected) child.disconnect()
      await exited
    },
  }
}

export type Window = ReturnType<typeof startWindow>

/** Countersign once it has started, with `project` open and trusted. */
export async function openApp(home: string, project?: string): Promise<Window> {
  const app = startWindow('countersign', home, project)
  await app.inPage(`await found('.rail')`)
  if (project) await app.call('project.trust', { path: project, trusted: true })
  await app.call('runtime.show', {})
  await app.strain()
  return app
}
