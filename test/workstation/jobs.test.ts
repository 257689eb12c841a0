import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { fakeAgent, sums, writing } from '../agents/fake.ts'
import { startHost } from '../clients/editor/host.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { fixAdd, fixHalf, maths, mathsWith, planToFixAdd as plan } from '../support/maths-project.ts'
import { promptOf } from '../support/model-server.ts'
import { cleanEnvironment, programPath, runCommand } from '../support/processes.ts'
import { openTestService, repository, serviceWithModel } from '../support/service.ts'

const patiently = { timeout: 100_000, interval: 100 }

async function editor(home: string, env = {}) {
  const host = await startHost(home, env)
  onTestFinished(() => host.stop())
  await host.ask('status')
  return host
}

/** A command that goes on in the background. */
function terminal(home: string, args: string[]) {
  const child = spawn(process.execPath, [programPath(), ...args], {
    env: cleanEnvironment({ COUNTERSIGN_HOME: home }),
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (printed += data))
  return {
    ended: once(child, 'close').then(([code]) => ({ code, printed })),
    prints: (text: string) => vi.waitFor(() => expect(printed).toContain(text), patiently),
  }
}

test('a task is followed, confirmed, steered and cancelled from other processes', async () => {
  const steered = Promise.withResolvers<void>()
  const { home, call, project, server, events } = await serviceWithModel(async (_, index) => {
    if (index === 0) return plan
    if (index > 1) return new Promise(() => {})
    await steered.promise
    return { calls: [{ name: 'read_file', args: { path: 'maths.js' } }] }
  })
  const path = await project(maths)
  const { id } = await call('run.task', { path, request: 'Fix add', confirmPlan: true })
  const follower = terminal(home, ['follow', path])
  const { ask, hears, all } = await editor(home)

  expect(await hears('run', (run) => run.awaitsConfirmation)).toMatchObject({
    id,
    plan: { summary: 'Make add add' },
    risk: { preview: true },
    whyNotDirect: null,
  })
  await follower.prints('The plan waits for admin to confirm it.')
  expect(await ask('job/list', { folder: path })).toMatchObject([
    {
      id,
      here: false,
      title: 'Task, started by admin in a terminal',
      progress: { label: expect.stringContaining('confirm') },
    },
  ])
  await expect(ask('run/review', { folder: path })).rejects.toThrow('A run is already going')
  await ask('actor/switch', { id: 'lead' })
  await expect(ask('run/confirmPlan', { id })).rejects.toThrow('Only admin')
  await ask('actor/switch', { id: 'admin' })
  await ask('run/confirmPlan', { id })
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), patiently)
  await ask('run/steer', { id, text: 'Keep it short' })
  steered.resolve()
  await vi.waitFor(() => expect(promptOf(server.requests[2]!)).toContain('Keep it short'), patiently)

  const cancel = (...args: string[]) => runCommand(['cancel', path, ...args], { COUNTERSIGN_HOME: home })
  await ask('actor/switch', { id: 'viewer' })
  await expect(ask('job/cancel', { id })).rejects.toThrow('Viewer')
  expect(await cancel('--as', 'lead')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Stopped: Task'),
  })
  const why = expect.stringContaining('cancelled by lead in a terminal')
  expect(await call('run.show', { id })).toMatchObject({ end: 'cancelled', summary: why })
  expect(await events({ action: 'run.ended' })).toMatchObject([{ data: { cancelledBy: 'lead' } }])
  expect(await hears('run', (run) => run.end)).toMatchObject({ summary: why })
  await hears('jobs', ({ jobs }) => jobs.length === 0)
  const timeline = (await call('run.activity', { id })).map(({ text }) => text)
  expect(all('activity').map(({ activity }) => activity.text)).toEqual(timeline)
  const { code, printed } = await follower.ended
  expect([code, printed]).toEqual([1, why])
  for (const line of timeline) expect(printed).toContain(line)
  expect(await cancel()).toMatchObject({ code: 1, stderr: expect.stringContaining('Nothing is running') })
})

test("an agent's question is answered from elsewhere, and a killed owner frees its project", async () => {
  const { home, call, project, events, close } = await openTestService()
  const other = await openTestService({ home })
  const path = await project(sums)
  const agent = fakeAgent(tempFolder(), { turns: [{ ask: 'Edit maths.js', ...writing(fixAdd) }] })
  const owner = await editor(home)
  async function untilAsked() {
    const { id } = await owner.ask('run/task', { folder: path, request: 'Fix add', agent })
    const question = await vi.waitUntil(
      async () => (await call('run.show', { id })).questions?.[0],
      patiently,
    )
    return { id, questionId: question.id }
  }

  const first = await untilAsked()
  await expect(call('run.answer', { ...first, optionId: 'maybe' })).rejects.toThrow('offers only')
  await call('run.answer', { ...first, optionId: 'yes' })
  expect(await call('run.wait', first)).toMatchObject({ end: 'done', changes: [{ proof: 'proven' }] })

  const { id } = await untilAsked()
  const waits = [call('run.wait', { id }), other.call('run.wait', { id })]
  await owner.stop('SIGKILL')
  for (const run of await Promise.all(waits)) expect(run).toMatchObject({ end: 'failed', questions: [] })
  expect(await events({ action: 'run.ended', runId: id })).toHaveLength(1)

  // Of two that start at once, one gets the project.
  const starts = await Promise.allSettled(
    [call, other.call].map((each) => each('run.task', { path, request: 'Fix add', agents: [agent] })),
  )
  expect(starts.map(({ status }) => status).toSorted()).toEqual(['fulfilled', 'rejected'])
  await call('run.cancel', (await call('job.list'))[0])
  await Promise.all([close(), other.close()])
  expect(readdirSync(join(home, 'locks')).filter((name) => name.startsWith('job-'))).toEqual([])
})

test('a proof and its mutants are seen and stopped from another process', async () => {
  const { home, call } = await openTestService()
  const folder = repository({ ...maths, 'maths.js': mathsWith(fixHalf) })
  const { ask } = await editor(home, { COUNTERSIGN_MUTANT_SECONDS: '600' })
  await ask('project/trust', { folder, trusted: true })
  const jobOf = (kind: string) =>
    vi.waitUntil(async () => (await call('job.list')).find((job) => job.kind === kind), patiently)

  writeFiles(folder, { 'maths.js': `${mathsWith(fixHalf, fixAdd)}setInterval(() => {}, 1000)\n` })
  const stopped = ask('work/prove', { folder }).catch(({ message }) => message)
  await call('run.cancel', await jobOf('proof'))
  expect(await stopped).toBe('The proof was cancelled by admin in a terminal.')
  expect(await call('change.list')).toEqual([])

  // Far more mutants than can be tried before they are stopped.
  const table = Array.from({ length: 300 }, (_, n) => `export const over${n} = add(${n}, 1) > ${n}\n`).join(
    '',
  )
  writeFiles(folder, { 'maths.js': mathsWith(fixHalf, fixAdd) + table })
  const { change } = await ask('work/prove', { folder })
  await vi.waitUntil(async () => (await call('mutants.status', change))?.total, patiently)
  await call('mutants.cancel', change)
  expect((await call('mutants.wait', change)).evidence.verdict.mutants).toMatchObject({ stopped: true })
  expect(await call('job.list')).toEqual([])
})
