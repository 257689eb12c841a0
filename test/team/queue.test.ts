import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { workflowPlan } from '../support/api.ts'
import { tempFolder } from '../support/folders.ts'
import { startModelServer } from '../support/model-server.ts'
import { skipPostgres } from '../support/postgres.ts'
import { startCommand } from '../support/processes.ts'
import { skipRedis, startRedis } from '../support/redis.ts'
import { startTeam } from '../support/team-gate.ts'

async function teamWithQueue() {
  const redis = await startRedis()
  onTestFinished(() => redis.stop())
  return { redis, ...(await startTeam({ redisUrl: redis.url })) }
}

describe.skipIf(skipPostgres || skipRedis)('plans on Redis', () => {
  test('a worker that is killed in the middle of a job loses no plan', { timeout: 240_000 }, async () => {
    const { api, redis, databaseUrl } = await teamWithQueue()
    const model = await startModelServer((_, index) =>
      index === 0 ? () => {} : JSON.stringify(workflowPlan),
    )
    onTestFinished(() => model.close())
    async function startWorker() {
      const env = { COUNTERSIGN_HOME: tempFolder(), DATABASE_URL: databaseUrl, REDIS_URL: redis.url }
      const worker = await startCommand(['worker', '--base-url', model.baseUrl, '--model', model.model], env)
      onTestFinished(() => worker.stop('SIGKILL'))
      return worker
    }

    const queued = await api('agent').post('/generate-plan', { task: 'Add CI', waitSeconds: 0 })
    expect([queued.status, queued.body.status, queued.body.workers]).toEqual([202, 'queued', 0])
    const doomed = await startWorker()
    await vi.waitFor(() => expect(model.requests).toHaveLength(1), { timeout: 100_000 })
    await doomed.stop('SIGKILL')

    const heir = await startWorker()
    const made = await api('agent').get(`/api/ai/plan/${queued.body.id}?waitSeconds=120`)
    expect(made.body).toMatchObject({
      status: 'done',
      plan: workflowPlan,
      decision: { mode: 'approval_required' },
    })
    expect((await api('developer').post('/api/ai/plan', { task: 'Add CI again' })).body).toMatchObject({
      status: 'done',
      plan: workflowPlan,
    })
    expect(await heir.stop()).toBe(0)

    const { events } = await api('viewer').call('audit.list', { action: 'plan.made' })
    expect(events.map(({ actor }) => actor)).toEqual(['developer', 'agent'])
    expect(await api('viewer').call('audit.verify')).toMatchObject({ intact: true })
  })

  test("a worker's refusal and a Redis that is away are clear errors, and the gate goes on", async () => {
    const { api, redis, service } = await teamWithQueue()
    const worker = await service.startWorker(redis.url, 1)
    const ask = async () => {
      const { status, body } = await api('developer').post('/generate-plan', { task: 'Add CI' })
      return `${status} ${body.error?.message}`
    }
    expect(await ask()).toMatch(/^503 A plan needs a model/)
    expect((await api('viewer').get('/api/runtime')).body.queue).toBe('bullmq')
    await worker.close()
    const { id } = (await api('developer').post('/generate-plan', { task: 'Add CI', waitSeconds: 0 })).body
    const fetchedBy = async (actor: string) => (await api(actor).get(`/api/ai/plan/${id}`)).status
    expect([await fetchedBy('developer'), await fetchedBy('agent')]).toEqual([202, 404])
    await redis.stop()
    expect(await ask()).toMatch(/^503 The server can't use its queue\. [^:]*$/)
    expect((await api('developer').get('/api/cr')).status).toBe(200)
  })
})
