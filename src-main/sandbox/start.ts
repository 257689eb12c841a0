import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { CheckRunner, SandboxedProcess } from '../core/ports.ts'
import { prepareLaunch, type PreparedProject } from './launch.ts'
import { watchLimits } from './limits/watch.ts'
import { killTree, treeVariable } from './process-tree.ts'
import { asArgument } from './pty.ts'
import { supervise } from './supervise.ts'

export async function startProcess(
  project: PreparedProject,
  ...[command, workspace, options]: Parameters<CheckRunner['start']>
): Promise<SandboxedProcess> {
  options.signal.throwIfAborted()
  await using held = new AsyncDisposableStack()
  const launch = held.use(await prepareLaunch(project, workspace, options))
  const { program } = held.use(await supervise(project, launch, { command }))
  const [file = '', ...args] = program.argv
  const child = spawn(file, args, {
    argv0: asArgument(file),
    cwd: program.cwd,
    env: program.env,
    detached: process.platform !== 'win32',
    windowsVerbatimArguments: true,
    windowsHide: true,
  })
  // A write to a process that has just ended is not an error; `exited` tells.
  child.stdin.on('error', () => {})
  const exit = new Promise<number | null>((done) => child.on('exit', done))
  await once(child, 'spawn')
  const resources = held.move()
  let killed: Promise<void> | undefined
  const kill = () => void (killed ??= child.pid ? killTree(child.pid, program.env[treeVariable]) : undefined)
  options.signal.addEventListener('abort', kill)
  if (options.signal.aborted) kill()
  const watching = watchLimits(child.pid!, program.allowance, (problem) => {
    if (child.stderr.readable) child.stderr.push(`\n${problem}\n`)
    kill()
  })
  const exited = exit.finally(async () => {
    watching[Symbol.dispose]()
    options.signal.removeEventListener('abort', kill)
    kill()
    await killed
    await resources.disposeAsync()
  })
  return { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, exited, kill }
}
