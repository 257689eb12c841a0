import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, globSync, mkdtempSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import pg from 'pg'

const binaries = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...globSync('/usr/lib/postgresql/*/bin'),
].find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')))

/** CI must never skip: there, a missing PostgreSQL fails the tests that need it. */
export const skipPostgres = !binaries && !process.env.CI

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

export async function runSql(url: string, statements: string) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(statements)).rows
  } finally {
    await client.end()
  }
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return {}
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']))
  return { uid: idOf('-u'), gid: idOf('-g') }
}

/** A real server on loopback, in a folder that `stop` removes. `durable` keeps its fsync, for benchmarks. */
export async function startPostgres({ durable = false } = {}) {
  if (!binaries) throw new Error('PostgreSQL is not installed. On Debian: apt-get install postgresql')
  const folder = mkdtempSync(join(tmpdir(), 'countersign-postgres-'))
  const options = { cwd: folder, env: { LC_ALL: 'C' }, ...unprivilegedUser() }
  if (options.uid) chownSync(folder, options.uid, options.gid)
  const init = ['-D', folder, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync']
  await promisify(execFile)(join(binaries, 'initdb'), init, options)

  const port = await freePort()
  const settings = ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', ...(durable ? [] : ['-F'])]
  const server = spawn(join(binaries, 'postgres'), settings, {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const exited = once(server, 'exit')
  const stopAtOnce = () => server.kill('SIGQUIT')
  process.once('exit', stopAtOnce)
  await new Promise((resolve, reject) => {
    let log = ''
    server.stderr.on(
      'data',
      (chunk) => (log += chunk).includes('ready to accept connections') && resolve(null),
    )
    void exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)))
  })
  server.stderr.removeAllListeners('data').resume()

  const urlOf = (database: string) => `postgres://test@127.0.0.1:${port}/${database}`
  let databases = 0
  return {
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${++databases}`
      await runSql(urlOf('postgres'), `create database ${name}`)
      return urlOf(name)
    },
    async stop() {
      process.off('exit', stopAtOnce)
      stopAtOnce()
      await exited
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
