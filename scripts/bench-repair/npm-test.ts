import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** Whether the project's own `npm test` passes. Some faults make a runner ignore SIGTERM, so a hang is killed. */
export async function npmTestPasses(folder: string, limitMs: number): Promise<boolean> {
  const windows = process.platform === 'win32'
  const child = spawn('npm test', { cwd: folder, shell: true, stdio: 'ignore', detached: !windows })
  const timer = setTimeout(() => {
    if (windows) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'])
    else process.kill(-Number(child.pid), 'SIGKILL')
  }, limitMs)
  const [exitCode] = await once(child, 'exit')
  clearTimeout(timer)
  return exitCode === 0
}
