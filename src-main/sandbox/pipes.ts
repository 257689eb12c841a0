import { spawn } from 'node:child_process'
import type { Environment } from './environment.ts'

/** An orphan may hold the pipe open, so the rest of the output is awaited only this long. */
const DRAIN_MS = 2000

/** As much of node-pty's `spawn` as checks use, on pipes: no terminal then comes between a program and its reader. */
export function spawnOnPipes(
  file: string,
  args: string[] | string,
  { cwd, env }: { cwd: string; env: Environment },
) {
  const windows = process.platform === 'win32'
  const child = spawn(file, [args].flat(), {
    argv0: windows ? `"${file}"` : file,
    cwd,
    env,
    detached: !windows,
    windowsVerbatimArguments: true,
    windowsHide: true,
  })
  const streams = [child.stdout, child.stderr].map((stream) => stream.setEncoding('utf8'))
  const dispose = () => streams.forEach((stream) => stream.destroy())
  child.on('exit', () => setTimeout(dispose, DRAIN_MS).unref())
  return {
    get pid() {
      if (child.pid === undefined) throw new Error(`${file} could not be started.`)
      return child.pid
    },
    onData(listener: (data: string) => void) {
      for (const stream of streams)
        stream.on('data', (text: string) => listener(text.replace(/\r?\n/g, '\r\n')))
      return { dispose }
    },
    onExit(listener: (exit: { exitCode: number }) => void) {
      child
        .on('error', () => listener({ exitCode: 1 }))
        .on('close', (code) => listener({ exitCode: code ?? 1 }))
    },
  }
}
