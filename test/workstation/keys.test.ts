import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readTree } from '../support/folders.ts'
import { startModelServer } from '../support/model-server.ts'
import { openTestService } from '../support/service.ts'

const apiKey = 'plain-words-for-a-key'
const model = { provider: 'custom', baseUrl: 'http://127.0.0.1:1/v1', model: 'any' }

const reversing = {
  available: async () => true,
  encrypt: async (text) => Buffer.from(text).toReversed(),
  decrypt: async (bytes) => Buffer.from(bytes.toReversed()).toString(),
}

test.each([
  ['keychain', reversing, 'keychain'],
  ['memory', undefined, null],
])('a key kept in %s is in no file and no answer', async (place, keychain, afterRestart) => {
  const { call, home, close } = await openTestService({ keychain })
  const settings = await call('settings.set', { model, apiKey: ` ${apiKey}\n` })
  expect(settings.keys.model).toBe(place)
  await close()
  expect(JSON.stringify([settings, readTree(home)])).not.toContain(apiKey)
  const restarted = await openTestService({ home, keychain })
  expect((await restarted.call('settings.show')).keys.model).toBe(afterRestart)
})

test('a key is sent only to the host that it was given for', async () => {
  const [own, other] = [await startModelServer([]), await startModelServer([])]
  try {
    const { call } = await openTestService()
    await call('settings.set', { model: { ...model, baseUrl: own.baseUrl }, apiKey })
    for (const { baseUrl } of [own, other]) await call('model.list', { baseUrl })
    expect(own.headers[0].authorization).toBe(`Bearer ${apiKey}`)
    expect(JSON.stringify(other.headers)).not.toContain(apiKey)
  } finally {
    await Promise.all([own.close(), other.close()])
  }
})

test("the environment's key is withheld from another origin than its own, until that is allowed", async () => {
  const [own, other] = [
    await startModelServer(() => ({ text: 'OK' })),
    await startModelServer(() => ({ text: 'OK' })),
  ]
  for (const server of [own, other]) onTestFinished(() => server.close())
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('COUNTERSIGN_API_KEY', apiKey)
  const { call, home } = await openTestService()
  await call('settings.set', { model: { ...model, baseUrl: own.baseUrl } })
  const { run, project, ...overridden } = await openTestService({ home, model: { baseUrl: other.baseUrl } })
  const { notices } = await run('run.review', { path: await project({ 'a.js': 'export const a = 1\n' }) })
  expect(notices).toContainEqual({
    code: 'key_withheld',
    message: expect.stringContaining('COUNTERSIGN_API_KEY_FOR='),
  })
  expect(other.headers).not.toHaveLength(0)
  expect(JSON.stringify([other.headers, readTree(join(home, 'keychain'))])).not.toContain(apiKey)

  const keySent = async () => {
    await overridden.call('model.list', { baseUrl: other.baseUrl })
    return other.headers.at(-1).authorization
  }
  vi.stubEnv('COUNTERSIGN_API_KEY', 'a-new-key')
  expect(await keySent()).toBe('Bearer a-new-key')
  vi.stubEnv('COUNTERSIGN_API_KEY', apiKey)
  vi.stubEnv('COUNTERSIGN_API_KEY_FOR', other.baseUrl)
  expect(await keySent()).toBe(`Bearer ${apiKey}`)
})
