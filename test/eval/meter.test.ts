import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { startMeter } from '../../scripts/bench-agents/meter.ts'
import { tempFolder } from '../support/folders.ts'
import { httpReply, startModelServer } from '../support/model-server.ts'

afterEach(() => vi.unstubAllEnvs())

async function metered(script, allowance, options = {}) {
  const server = await startModelServer(script, options)
  const transcript = join(tempFolder(), 'transcript.jsonl')
  const meter = await startMeter(server.baseUrl, { turns: 9, tokens: 9000, ...allowance }, transcript)
  onTestFinished(async () => {
    meter.close()
    await server.close()
  })
  async function ask(fields = {}) {
    const body = JSON.stringify({ model: server.model, messages: [], ...fields })
    const response = await fetch(`${meter.baseUrl}/chat/completions`, { method: 'POST', body })
    await response.text()
    return response.status
  }
  return { server, spent: meter.spent, transcript, ask }
}

const using = (input, output) =>
  httpReply(200, { usage: { prompt_tokens: input, completion_tokens: output } })

test('adds up what the endpoint says was used, and does not count a failed request', async () => {
  const { ask, spent } = await metered([using(100, 7), httpReply(500, 'Down'), using(200, 9)], {})
  expect([await ask(), await ask(), await ask()]).toEqual([200, 500, 200])
  expect(spent).toEqual({ turns: 2, inputTokens: 300, outputTokens: 16 })
})

test.each([{ turns: 2 }, { tokens: 150 }])('refuses a request once %j is spent', async (allowance) => {
  const { ask, server } = await metered(() => using(100, 7), allowance)
  expect([await ask(), await ask(), await ask()]).toEqual([200, 200, 401])
  expect(server.requests).toHaveLength(2)
})

test('does not count a request whose connection is lost', async () => {
  const { ask, spent } = await metered([(response) => response.destroy()], {})
  expect([await ask(), spent.turns]).toEqual([502, 0])
})

test('holds requests that come at once to the budget', async () => {
  const { ask } = await metered(() => using(1, 1), { turns: 2 })
  expect((await Promise.all([ask(), ask(), ask()])).sort((a, b) => a - b)).toEqual([200, 200, 401])
})

test('lowers a longer limit on a reply, and leaves a shorter one', async () => {
  const { ask, server } = await metered([], { replyTokens: 300 })
  await ask({ max_tokens: 4096 })
  await ask({ max_tokens: 50 })
  expect(server.requests.map((request) => request.max_tokens)).toEqual([300, 50])
})

test('adds the key itself, and keeps it out of the transcript', async () => {
  vi.stubEnv('COUNTERSIGN_API_KEY', 'key-of-the-user')
  const { ask, transcript } = await metered(['Hello'], {}, { apiKey: 'key-of-the-user' })
  expect(await ask()).toBe(200)
  expect(readFileSync(transcript, 'utf8')).toContain('Hello')
  expect(readFileSync(transcript, 'utf8')).not.toContain('key-of-the-user')
})
