import { userEnvironment } from './environment.ts'
import { keptOutput, throttled } from './output.ts'
import { describeStop, runInPty, shellArgv } from './pty.ts'

const timeLimitMs = 60 * 60_000

/** Runs a command that the user asked for, as their terminal would: in their folder, with no sandbox. */
export async function runInFolder(
  command: string,
  cwd: string,
  { signal, onOutput = () => {} }: { signal: AbortSignal; onOutput?: (data: string) => void },
): Promise<{ exitCode: number | null; output: string }> {
  const output = keptOutput()
  using live = throttled(onOutput)
  const onData = (data: string) => {
    output.add(data)
    live.add(data)
  }
  const env = { ...(await userEnvironment()), TERM: 'xterm-256color', PAGER: 'cat', GIT_PAGER: 'cat' }
  const { exitCode, stop } = await runInPty(
    { argv: shellArgv(command), cwd, env },
    { signal, timeLimitMs, onData },
  )
  if (stop) onData(`\r\n${describeStop(stop, timeLimitMs)}\r\n`)
  return { exitCode, output: output.text() }
}
