import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Change } from '../../src-main/core/change.ts'
import { apiClient, enrol, newFilePatch } from '../support/api.ts'
import { runCommand, startCommand } from '../support/processes.ts'

type Client = ReturnType<typeof apiClient>

export interface Load {
  databaseUrl: string
  redisUrl: string
  servers: number
  clients: number
  rounds: number
}

async function approvalEvents(admin: Client): Promise<number> {
  let total = 0
  for (let before: number | null | undefined; before !== null;) {
    const page = await admin.call('audit.list', { action: 'change.approved', limit: 1000, before })
    total += page.events.length
    before = page.next
  }
  return total
}

/**
 * In each round every client proposes a change that needs two approvals, and approves those of its two
 * neighbours. Everything is sent twice at once, to two different servers, as a retry might be.
 */
async function drive(urls: string[], tokens: string[], rounds: number) {
  const latencies = { propose: [] as number[], vote: [] as number[] }
  const faults: string[] = []
  const proposed = Array.from({ length: rounds }, () => tokens.map(() => Promise.withResolvers<Change>()))

  async function client(token: string, me: number) {
    const twice = (kind: keyof typeof latencies, path: string, body: object) =>
      Promise.all(
        [me, me + 1].map(async (index) => {
          const started = performance.now()
          const answer = await apiClient(urls[index % urls.length]!, token).post(path, body)
          latencies[kind].push(performance.now() - started)
          return answer
        }),
      )
    for (const [round, changes] of proposed.entries()) {
      const patch = newFilePatch(`db/migrations/${round}-${me}.sql`, `DROP TABLE cards_${round}_${me};`)
      const [first, second] = await twice('propose', '/approvals', {
        title: `Drop table ${round}-${me}`,
        patch,
      })
      if (first?.status !== 201 || first.body.id !== second?.body.id)
        faults.push(`Proposals: ${first?.status}, ${second?.status}`)
      changes[me]!.resolve(first?.body)
      for (const step of [1, 2]) {
        const { id, digest } = await changes[(me + step) % tokens.length]!.promise
        const statuses = (await twice('vote', `/api/cr/${id}/approve`, { digest })).map(
          ({ status }) => status,
        )
        if (!statuses.includes(200) || !statuses.includes(409))
          faults.push(`Votes on ${id}: ${statuses.join(', ')}`)
      }
    }
  }

  const started = performance.now()
  await Promise.all(tokens.map(client))
  return { latencies, faults, seconds: (performance.now() - started) / 1000 }
}

/** Runs real server processes, each with a home of its own, and counts what the store holds afterwards. */
export async function runLoad({ databaseUrl, redisUrl, servers: serverCount, clients, rounds }: Load) {
  const scratch = mkdtempSync(join(tmpdir(), 'countersign-load-'))
  const env = (home: string) => ({
    COUNTERSIGN_HOME: join(scratch, home),
    DATABASE_URL: databaseUrl,
    REDIS_URL: redisUrl,
  })
  const servers = await Promise.all(
    Array.from({ length: serverCount }, (_, index) =>
      startCommand(['serve', '--port', '0'], env(`server-${index}`)),
    ),
  )
  try {
    const urls = servers.map(({ url }) => url)
    const admin = apiClient(urls[0]!, (await runCommand(['first-admin', 'ops'], env('admin'))).stdout.trim())
    const tokens = await Promise.all(
      Array.from({ length: clients }, (_, index) => enrol(admin, `client-${index}`, 'developer')),
    )
    const measured = await drive(urls, tokens, rounds)

    const changes: Change[] = await admin.call('change.list', { limit: 10_000 })
    const signedTwice = ({ status, decision, approvals, comments }: Change) =>
      status === 'approved' &&
      decision.approvalsNeeded === 2 &&
      comments.length === 2 &&
      new Set(approvals.map(({ actor }) => actor)).size === 2
    const { intact, events } = await admin.call('audit.verify')
    return {
      ...measured,
      events: events as number,
      found: {
        changes: changes.length,
        signedTwice: changes.filter(signedTwice).length,
        approvalEvents: await approvalEvents(admin),
        intact: intact as boolean,
      },
    }
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
    rmSync(scratch, { recursive: true, force: true })
  }
}
