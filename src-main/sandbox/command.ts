import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { inMegabytes, limits } from '../core/limits.ts'
import type { CheckRunner, CommandResult } from '../core/ports.ts'
import { prepareLaunch, type PreparedProject } from './launch.ts'
import { recordOutput } from './output.ts'
import { describeStop, runInPty, shellArgv } from './pty.ts'

/** On pipes and with its input from a file, so that nothing pages, colours or waits for a key. */
export async function runCommand(
  project: PreparedProject,
  ...[command, workspace, { signal, timeLimitMs, stdin = '' }]: Parameters<CheckRunner['command']>
): Promise<CommandResult> {
  await using launch = await prepareLaunch(project, workspace, { debugging: true })
  using output = recordOutput()
  const input = join(launch.folder, 'stdin')
  await writeFile(input, stdin)
  const fed = process.platform === 'win32' ? [] : ['/bin/sh', '-c', 'exec "$@" <"$0" 2>&1', input]
  const flood = new AbortController()
  let printed = 0
  const { exitCode, stop } = await runInPty(launch.program([...fed, ...shellArgv(command)]), {
    signal: AbortSignal.any([signal, flood.signal]),
    timeLimitMs,
    pipes: true,
    onData(data) {
      output.add(data)
      if ((printed += data.length) > limits.commandOutputBytes) flood.abort()
    },
  })
  signal.throwIfAborted()
  const problem = flood.signal.aborted
    ? `It was stopped after printing ${inMegabytes(limits.commandOutputBytes)}.`
    : stop?.why === 'time'
      ? `It was stopped after ${timeLimitMs / 1000} s.`
      : stop && describeStop(stop, timeLimitMs)
  return { exitCode, problem, output: output.text() }
}
