import { terminalVariables, userEnvironment } from './environment.ts'
import { recordOutput } from './output.ts'
import { describeStop, type Program, runInPty, shellArgv } from './pty.ts'

const TIME_LIMIT_MS = 60 * 60_000

interface TerminalOptions {
  signal: AbortSignal
  onOutput?: ((data: string) => void) | undefined
}

/** Runs a long command, such as an install, to its end. `program` says where and how it starts. */
export async function runInTerminal(
  program: (argv: string[]) => Program,
  command: string,
  { signal, onOutput }: TerminalOptions,
): Promise<{ exitCode: number | null; output: string }> {
  using output = recordOutput(onOutput)
  const { exitCode, stop } = await runInPty(program(shellArgv(command)), {
    signal,
    timeLimitMs: TIME_LIMIT_MS,
    onData: output.add,
  })
  if (stop) output.add(`\r\n${describeStop(stop, TIME_LIMIT_MS)}\r\n`)
  return { exitCode, output: output.text() }
}

/** Runs a command that the user asked for, as their terminal would: in their folder, with no sandbox. */
export async function runInFolder(command: string, cwd: string, options: TerminalOptions) {
  const env = { ...(await userEnvironment()), ...terminalVariables }
  return runInTerminal((argv) => ({ argv, cwd, env }), command, options)
}
