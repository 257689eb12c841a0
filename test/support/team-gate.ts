import { afterAll, onTestFinished } from 'vitest'
import { startServer } from '../../src-main/clients/http/server.ts'
import { openService, type Service } from '../../src-main/host/service.ts'
import { apiClient, enrol } from './api.ts'
import { tempFolder } from './folders.ts'
import { startPostgres } from './postgres.ts'

let postgres: ReturnType<typeof startPostgres> | undefined
afterAll(async () => (await postgres)?.stop())

/** A new database on this test file's PostgreSQL, which starts when it is first needed. */
export const newDatabase = async () => (await (postgres ??= startPostgres())).createDatabase()

/** Serves until the test ends. `stop` and `start` play an outage, on the same port. */
export async function serve(service: Service, requestsPerMinute = 1e6) {
  const options = { host: '127.0.0.1', port: 0, requestsPerMinute }
  let server = await startServer(service, options)
  const { url, port } = server
  onTestFinished(() => server.close())
  return {
    url,
    stop: () => server.close(),
    start: async () => void (server = await startServer(service, { ...options, port })),
  }
}

/** A team's server on PostgreSQL. Its actors are named for their roles, and `agent` belongs to `developer`. */
export async function startTeam(options = {}) {
  const databaseUrl = await newDatabase()
  const service = await openService({ home: tempFolder(), databaseUrl, ...options })
  onTestFinished(() => service.close())
  const server = await serve(service)
  const tokens = { admin: (await service.createFirstAdmin({ id: 'admin' })).token }
  const api = (id: string) => apiClient(server.url, tokens[id])
  for (const role of ['viewer', 'developer', 'lead']) tokens[role] = await enrol(api('admin'), role, role)
  tokens.agent = (await api('admin').call('token.create', { for: 'agent', owner: 'developer' })).token
  return { ...server, service, databaseUrl, tokens, api }
}

const teams = new Map<string, Awaited<ReturnType<typeof startTeam>>>()

/** Gives a workstation a team, the same one after a restart, and gives the way to act as each of its people. */
export async function teamGate(workstation: Service) {
  const team = teams.get(workstation.home) ?? (await startTeam())
  // The same tests run on one computer, where a requester may approve.
  if (!teams.has(workstation.home))
    await team.api('admin').call('policy.set', { text: 'requesterMayApprove: true' })
  teams.set(workstation.home, team)
  let current
  return (id: string) => {
    if (current?.id !== id)
      current = { id, actor: workstation.connect({ url: team.url, token: team.tokens[id] }, 'cli', null) }
    return current.actor
  }
}
