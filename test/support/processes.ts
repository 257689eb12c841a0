import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { appFile } from '../../src-main/platform/app-files.ts'

/** Not the launcher in bin/, so that a signal reaches the program itself. */
export function programPath() {
  const build = process.env.COUNTERSIGN_BUILD
  return appFile(build ? `${build}/main/cli.js` : 'src-main/clients/cli/main.ts')
}

/** `env`, and nothing of the shell's that would name another store, queue or server. */
export function cleanEnvironment(env: Record<string, string>) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(COUNTERSIGN_|DATABASE_URL|REDIS_URL)/.test(name),
  )
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    FORCE_COLOR: '0',
    COUNTERSIGN_MUTANT_SECONDS: '0',
    ...env,
  }
}

export function runCommand(
  args: string[],
  env: Record<string, string>,
  { program = programPath(), cwd = process.cwd(), input = '' } = {},
) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [program, ...args],
      { cwd, env: cleanEnvironment(env) },
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    )
    child.stdin?.end(input)
  })
}

/** Starts `serve` or `worker`, and waits for the line that says it is ready. */
export async function startCommand(args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, [programPath(), ...args, '--json'], {
    env: cleanEnvironment(env),
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited])
  const ready = typeof line === 'string' ? JSON.parse(line) : { error: `exit code ${line}` }
  if (ready.error) throw new Error(`${args[0]} did not start: ${JSON.stringify(ready.error)}`)
  return {
    url: ready.url as string,
    /** Gives the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      process.off('exit', kill)
      child.kill(signal)
      return (await exited)[0]
    },
  }
}
