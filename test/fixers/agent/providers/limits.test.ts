import { describe, expect, test } from 'vitest'
import type { Ask, Message } from '../../../../src-main/fixers/agent/model-client/messages.ts'
import { chunk, httpReply, promptOf, streamReply } from '../../../support/model-server.ts'
import { modelServer } from '../harness.ts'
import { type Answer, modelAt, type Received, refuse, serve } from './server.ts'

const exchange = (id: string): Message[] => [
  { role: 'assistant', content: '', calls: [{ id, name: 'read_file', args: { path: id } }] },
  { role: 'tool', callId: id, content: `${id} `.repeat(3000) },
]
const short: Ask = { messages: [{ role: 'user', content: 'Go.' }] }
const long: Ask = { messages: [...short.messages, ...['old', 'mid', 'far', 'new'].flatMap(exchange)] }

const tooLarge =
  'Request too large for m in organization org-1 on tokens per min (TPM): Limit 9000, Requested 20192.'

describe('an endpoint that takes 9,000 tokens', () => {
  test.each<[string, Answer]>([
    ['Anthropic', refuse('prompt is too long: 12345 tokens > 9000 maximum')],
    [
      'Anthropic, with the reply',
      refuse('input length and `max_tokens` exceed context limit: 8000 + 8192 > 9000'),
    ],
    [
      'Gemini',
      httpReply(400, [
        {
          error: {
            code: 400,
            message: 'The input token count (12345) exceeds the maximum number of tokens allowed (9000).',
          },
        },
      ]),
    ],
    [
      'xAI',
      httpReply(400, {
        error: "This model's maximum prompt length is 9000 but the request contains 12345 tokens.",
      }),
    ],
    [
      'Mistral',
      httpReply(400, {
        message: 'Prompt contains 12345 tokens, too large for model with 9000 maximum context length',
      }),
    ],
    ["OpenAI's allowance", refuse(tooLarge, 429, { code: 'rate_limit_exceeded' })],
    ["Groq's allowance", refuse(tooLarge, 413, { code: 'rate_limit_exceeded' })],
  ])('says so once: %s', async (_, overflow) => {
    const { baseUrl, requests } = await modelServer((request) =>
      promptOf(request).length / 4 + Number(request.max_tokens) > 9000 ? overflow : 'Fits',
    )
    const { model, notices } = await modelAt(baseUrl)
    expect((await model.complete(long)).text).toBe('Fits')
    expect(requests).toHaveLength(2)
    expect(notices).toEqual([expect.stringContaining('It now gets 9,000 tokens')])
  })
})

test('requests side by side shrink the window once, and one that can never fit names the allowance', async () => {
  const { baseUrl } = await modelServer((request) =>
    promptOf(request).length > 30_000 ? refuse(tooLarge, 429) : 'Fits',
  )
  const { model, notices } = await modelAt(baseUrl)
  const whole = expect(model.complete({ ...long, whole: true })).rejects.toThrow(/this account may send/)
  await Promise.all([whole, model.complete(long), model.complete(long)])
  expect(notices).toEqual([expect.stringContaining('9,000 tokens')])
})

test('a rate limit that names its numbers is still waited out', async () => {
  const message = 'Rate limit reached on tokens per min (TPM): Limit 9000, Used 8000, Requested 2000.'
  const { baseUrl, requests } = await modelServer([
    httpReply(429, { error: { message } }, { 'retry-after-ms': '1' }),
  ])
  await (await modelAt(baseUrl)).model.complete(long)
  expect(requests[1]).toEqual(requests[0])
})

describe('an empty reply from LM Studio', () => {
  async function afterEmpty(window: number, empty: Answer | string) {
    const models = [{ key: 'scripted', loaded_instances: [{ config: { context_length: window } }] }]
    const { baseUrl, requests } = await modelServer([empty], { pages: { '/api/v1/models': { models } } })
    const { model } = await modelAt(baseUrl)
    const room = model.room()
    const { text } = await model.complete(long)
    expect(model.room()).toBe(room)
    return { text, prompts: requests.map(promptOf) }
  }

  test.each([
    ['with usage', ''],
    ['without', streamReply([chunk({}, 'stop')])],
  ])('to a prompt that fits ends the turn, %s', async (_, empty) => {
    expect(await afterEmpty(131_072, empty)).toMatchObject({ text: '', prompts: [expect.any(String)] })
  })

  test('to one that may not fit shortens that request alone', async () => {
    const { text, prompts } = await afterEmpty(24_000, streamReply([]))
    expect(text).toBe('Done.')
    expect(prompts.map((prompt) => prompt.includes('old old'))).toEqual([true, false])
  })
})

test.each([
  ['big:120b-cloud', { model_info: { 'big.context_length': 262_144 } }, 262_144],
  [
    'renamed',
    { remote_host: 'https://cloud.invalid', model_info: { 'big.context_length': 262_144 } },
    262_144,
  ],
  ['local', { model_info: { 'big.context_length': 262_144 } }, 4096],
  ['tuned', { parameters: 'top_k 20\nnum_ctx      16384' }, 16_384],
])("Ollama's %s, which is not loaded, keeps its own window", async (name, shown, window) => {
  const { baseUrl } = await serve({
    '/api/ps': () => httpReply(200, { models: [] }),
    '/api/show': ({ body }: Received<{ model: string }>) =>
      body.model === name ? httpReply(200, shown) : refuse('not found', 404),
    '/v1/chat/completions': () => streamReply([chunk({ content: 'OK' }, 'stop')]),
  })
  const { model } = await modelAt(baseUrl, { endpoint: { model: name } })
  await model.complete(short)
  expect(model.facts.contextTokens).toBe(window)
})

describe('money', () => {
  const using = (usage: object) => streamReply([{ ...chunk({ content: 'OK' }, 'stop'), usage }])
  const pricing = { prompt: '0.00001', completion: '0.0001', input_cache_read: '0.000001' }

  test.each([
    ['cached tokens', { prompt_tokens_details: { cached_tokens: 900 } }, 0.0029],
    ['thinking that shows only in the total', { total_tokens: 1100 }, 0.02],
    ["the endpoint's own figure", { cost: 0.5 }, 0.5],
  ])('counts %s', async (_, more, dollars) => {
    const reply = using({ prompt_tokens: 1000, completion_tokens: 10, ...more })
    const { baseUrl } = await modelServer([reply], { models: [{ id: 'scripted', pricing }] })
    const { model, meter } = await modelAt(baseUrl)
    await model.complete(short)
    expect(meter.usage.dollars).toBeCloseTo(dollars, 6)
  })

  test('a dollar budget with no price to count by is said, once', async () => {
    const { model, notices } = await modelAt((await modelServer([])).baseUrl, { budget: { dollars: 1 } })
    await model.complete(short)
    await model.complete(short)
    expect(notices).toEqual([expect.stringMatching(/No price is known.*--price/)])
  })
})
