import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { appFile } from '../platform/app-files.ts'
import { readText } from '../platform/files.ts'
import type { Environment } from './environment.ts'
import type { Launch, PreparedProject } from './launch.ts'
import { bridgePort } from './profiles/ports.ts'
import { asArgument, type Program, shellArgv } from './pty.ts'

/** A command with the ports, set-up and tear-down that the project's settings give it. */
export interface Supervised extends Disposable {
  program: Program
  stages(): Promise<{ setUp: boolean; tornDown: boolean }>
}

export async function supervise(
  project: PreparedProject,
  launch: Launch,
  job: { command: string; env?: Environment; setUp?: string | null; tearDown?: string | null },
): Promise<Supervised> {
  const ownLoopback = project.sandbox === 'bubblewrap' && !project.settings.allowNetwork
  const ports = ownLoopback ? [...new Set(project.settings.ports)] : []
  if (ports.length === 0 && !job.setUp && !job.tearDown) {
    return {
      program: launch.program(shellArgv(job.command), job.env),
      stages: async () => ({ setUp: true, tornDown: true }),
      [Symbol.dispose]() {},
    }
  }
  const bridges = ports.map((port) => ({ port, socket: join(launch.folder, `${port}.sock`) }))
  const stageFile = join(launch.folder, 'stages')
  const jobFile = join(launch.folder, 'job.json')
  await writeFile(jobFile, JSON.stringify({ ...job, bridges, stageFile }))
  const closers = await Promise.all(bridges.map(({ port, socket }) => bridgePort(port, socket)))
  // The project may have no Node of its own.
  const argv = [process.execPath, ...[appFile('resources/sandbox/supervisor.cjs'), jobFile].map(asArgument)]
  return {
    program: launch.program(argv, { ELECTRON_RUN_AS_NODE: '1' }),
    async stages() {
      const reached = (await readText(stageFile)) ?? ''
      return { setUp: reached.includes('set-up'), tornDown: reached.includes('torn-down') }
    },
    [Symbol.dispose]: () => closers.forEach((close) => close()),
  }
}
