import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { saveRun } from '../../src-main/store/workstation/runs.ts'
import { recordAll, steps, tamper, writerNamed } from '../support/stores.ts'
import { makeHistory, onPostgres, openAudited, PASSWORD } from './history.ts'

test('the log is listed newest first, in pages that end', async () => {
  const { gate, call } = await openAudited()
  await recordAll(gate.store, steps(4))
  const first = await call('audit.list', { limit: 2 })
  const second = await call('audit.list', { limit: 2, before: first.next })
  expect([first, second].map(({ events, next }) => [events.map(({ seq }) => seq), next])).toEqual([
    [[4, 3], 3],
    [[2, 1], null],
  ])

  const day = first.events[0].at.slice(0, 10)
  expect((await call('audit.list', { from: day, to: day })).events).toHaveLength(4)
  expect((await call('audit.list', { to: '2001-01-01T00:00:00+02:00' })).events).toEqual([])
  await expect(call('audit.list', { from: 'last week' })).rejects.toThrow('Give a day such as')
})

test('a workstation reports only its own kinds of event, in its own name, and masked', async () => {
  const { call } = await openAudited()
  const command = `password = "${PASSWORD}"`
  const event = {
    action: 'command.ran',
    summary: command,
    actor: 'admin',
    data: { commands: [command], exitCode: 0 },
  }
  await call('audit.record', { event }, 'developer')
  const [logged] = (await call('audit.list')).events
  expect(logged).toMatchObject({
    actor: 'developer',
    data: { commands: [expect.stringContaining('__SECRET_')], exitCode: 0 },
  })
  expect(JSON.stringify(logged)).not.toContain(PASSWORD)

  await expect(
    call('audit.record', { event: { ...event, action: 'change.approved' } }),
  ).rejects.toMatchObject({ code: 'invalid' })
  await expect(call('audit.record', { event }, 'viewer')).rejects.toMatchObject({ code: 'forbidden' })
  await expect(
    call('audit.record', { event: { ...event, data: { a: 'x'.repeat(300_000) } } }),
  ).rejects.toMatchObject({ code: 'too_large' })
})

test('the overview and the facets count what happened, for all projects or one', async () => {
  const { gate, call } = await openAudited()
  const { pending } = await makeHistory(gate)
  const called = (projectId) => ({
    action: 'model.called',
    projectId,
    data: { inputTokens: 100, outputTokens: 7 },
  })
  await recordAll(gate.store, [called('shop'), called('blog'), { action: 'run.started', projectId: 'blog' }])
  await recordAll(gate.store, [called('blog')])
  const sum = (days, field) => days.reduce((total, day) => total + day[field], 0)

  const all = await call('overview.show')
  expect(all.changes).toMatchObject({
    total: 3,
    byStatus: { applied: 2, pending: 1, blocked: 0 },
    byMode: { approval_required: 2 },
  })
  expect([all.days.length, sum(all.days, 'events'), sum(all.days, 'inputTokens')]).toEqual([
    30,
    await gate.store.headSeq(),
    300,
  ])

  const { changes, days } = await call('overview.show', { projectId: 'blog' })
  expect([changes.total, sum(days, 'outputTokens'), sum(days, 'runs'), days[0].risk]).toEqual([
    1,
    14,
    1,
    null,
  ])
  expect(days.findLast(({ risk }) => risk).risk).toEqual({
    mean: pending.decision.score,
    max: pending.decision.score,
  })
  expect(await call('audit.facets')).toMatchObject({
    actors: ['admin', 'ann', 'developer', 'lead'],
    actions: expect.arrayContaining(['incident.on']),
    projects: [
      { id: 'blog', name: 'Blog' },
      { id: 'shop', name: 'Shop' },
    ],
  })
})

test('the status remembers damage that only a verification can see, and the log stays readable', async () => {
  const { place, gate, call } = await openAudited()
  await recordAll(gate.store, steps(3))
  await call('audit.verify', { signer: 'c'.repeat(64) })
  expect(await call('audit.status')).toEqual({
    events: 3,
    fingerprint: gate.store.key.fingerprint,
    state: 'signed',
    lastVerification: null,
  })
  await tamper(place, "update audit_events set data = '{' where seq = 2")
  expect((await call('audit.verify')).problem).toMatchObject({ kind: 'edited', seq: 2 })
  expect(await call('audit.status')).toMatchObject({ state: 'damaged', lastVerification: { intact: false } })
  expect((await call('audit.list')).events[1].data).toEqual({ damaged: '{' })
})

test.skipIf(onPostgres)(
  'a reset waits for an apply, archives, and leaves a working store with demo actors',
  async () => {
    const { gate, call } = await openAudited()
    await makeHistory(gate)
    const leaseId = await gate.lease('developer', [await gate.propose()])
    await expect(call('store.reset')).rejects.toThrow('under way')
    await gate.settle('developer', leaseId)
    await expect(call('store.reset', {}, 'lead')).rejects.toMatchObject({ code: 'forbidden' })

    expect(existsSync((await call('store.reset')).archive)).toBe(true)
    expect([await call('change.list'), (await call('actor.list')).length]).toEqual([[], 4])
    await gate.propose()
    expect((await call('audit.list')).events.at(-1)).toMatchObject({
      seq: 1,
      action: 'store.reset',
      actor: 'admin',
    })
    expect(await call('audit.verify')).toMatchObject({ intact: true })
  },
)

test('a reset waits for a run', async () => {
  const { gate, call } = await openAudited()
  const run = {
    id: 'r1',
    kind: 'review',
    project: { id: 'shop', path: '/shop' },
    startedAt: '2026-03-01T09:00:00.000Z',
    request: null,
    summary: '',
    usage: {},
  }
  const writer = writerNamed('ann')
  const save = (endedAt) => gate.store.write(writer, ({ db }) => saveRun(db, { ...run, endedAt }, writer))
  await save(null)
  await expect(call('store.reset')).rejects.toThrow('A run is under way')
  await save('2026-03-01T09:00:05.000Z')
  expect(await call('store.reset')).toMatchObject({ head: { seq: 1 } })
})
