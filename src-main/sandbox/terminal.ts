import { terminalVariables, userEnvironment } from './environment.ts'
import { recordOutput } from './output.ts'
import { describeStop, runInPty, shellArgv } from './pty.ts'

const TIME_LIMIT_MS = 60 * 60_000

/** Runs a command that the user asked for, as their terminal would: in their folder, with no sandbox. */
export async function runInFolder(
  command: string,
  cwd: string,
  { signal, onOutput }: { signal: AbortSignal; onOutput?: (data: string) => void },
): Promise<{ exitCode: number | null; output: string }> {
  using output = recordOutput(onOutput)
  const env = { ...(await userEnvironment()), ...terminalVariables }
  const { exitCode, stop } = await runInPty(
    { argv: shellArgv(command), cwd, env },
    { signal, timeLimitMs: TIME_LIMIT_MS, onData: output.add },
  )
  if (stop) output.add(`\r\n${describeStop(stop, TIME_LIMIT_MS)}\r\n`)
  return { exitCode, output: output.text() }
}
