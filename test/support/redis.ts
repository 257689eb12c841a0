import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { freePort } from './postgres.ts'

const installed = spawnSync('redis-server', ['--version']).status === 0

/** CI must never skip: there, a missing Redis fails the tests that need it. */
export const skipRedis = !installed && !process.env.CI

/** A real server on loopback, which keeps nothing on disk. */
export async function startRedis() {
  if (!installed) throw new Error('Redis is not installed. On Debian: apt-get install redis-server')
  const port = await freePort()
  const settings = [
    '--port',
    `${port}`,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--dbfilename',
    `none-${port}.rdb`,
  ]
  const server = spawn('redis-server', settings, { cwd: tmpdir(), stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(server, 'exit')
  const kill = () => server.kill('SIGKILL')
  process.once('exit', kill)
  await new Promise((resolve, reject) => {
    let log = ''
    server.stdout.on(
      'data',
      (chunk) => (log += chunk).includes('Ready to accept connections') && resolve(null),
    )
    void exited.then(() => reject(new Error(`Redis did not start:\n${log}`)))
  })
  return {
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      process.off('exit', kill)
      kill()
      await exited
    },
  }
}
