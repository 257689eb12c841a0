import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { findLocalServers, listModels, testConnection } from '../../../src-main/fixers/agent/endpoint.ts'
import type { Ask, Message } from '../../../src-main/fixers/agent/model-client/messages.ts'
import { streamCompletion } from '../../../src-main/fixers/agent/model-client/stream.ts'
import { ModelSession } from '../../../src-main/fixers/agent/model-session.ts'
import { readFile } from '../../../src-main/fixers/agent/tools/read-file.ts'
import {
  chunk,
  httpReply,
  promptOf,
  type Reply,
  type Script,
  startModelServer,
  streamReply,
} from '../../support/model-server.ts'
import { agentAt, endpointAt, modelServer, type Settings } from './harness.ts'

const ask: Ask = {
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Go.' },
  ],
  tools: [readFile.spec],
  temperature: 0.5,
}

async function modelOn(
  script: Script,
  settings?: Settings,
  serverOptions?: Parameters<typeof modelServer>[1],
) {
  const server = await modelServer(script, serverOptions)
  const modelSession = new ModelSession(agentAt(server.baseUrl, settings).options)
  return { ...server, model: await modelSession.model(), modelSession }
}

const refusal = (status: number, message: string, more = {}) =>
  httpReply(status, { error: { message, ...more } })

async function closedUrl() {
  const server = await modelServer([])
  await server.close()
  return server.baseUrl
}

describe('failures that no retry cures', () => {
  const badKey = /refused the API key\. Check the key/
  const noCredit = /out of credit.*Add credit/
  const noModel = /does not serve the model "scripted".*Choose one/
  const wrongUrl = /did not answer like an OpenAI-compatible API.*\/v1/
  test.each<[string, Reply, RegExp]>([
    [
      'OpenAI, key',
      refusal(401, 'Incorrect API key provided: key-of-the-test', { code: 'invalid_api_key' }),
      badKey,
    ],
    ['Nebius, key', httpReply(401, { detail: "Couldn't authenticate. Reason: Unable authenticate" }), badKey],
    [
      'NVIDIA, key',
      httpReply(403, { status: 403, title: 'Forbidden', detail: 'Authorization failed' }),
      badKey,
    ],
    [
      'OpenAI, credit',
      refusal(429, 'No credit', { type: 'insufficient_quota', code: 'credit_balance_exhausted' }),
      noCredit,
    ],
    ['OpenAI, spend limit', refusal(429, 'Stop', { code: 'project_spend_limit_exceeded' }), noCredit],
    ['Anthropic, credit', refusal(400, 'Your credit balance is too low to access the API.'), noCredit],
    [
      'Gemini, key',
      httpReply(400, [{ error: { code: 400, message: 'Please pass a valid API key' } }]),
      badKey,
    ],
    ['xAI, key', httpReply(400, { error: 'Incorrect API key provided' }), badKey],
    ['OpenRouter, credit', refusal(402, 'Pay', { code: 402 }), noCredit],
    ['credit, inside a stream', streamReply([{ error: { code: 402, message: 'Pay' } }]), noCredit],
    ['Ollama, model', refusal(404, 'model "scripted" not found, try pulling it first'), noModel],
    ['NVIDIA, model', httpReply(404, { detail: "Function 'f': Not found for account 'a'" }), noModel],
    ['NVIDIA, retired', httpReply(410, { detail: 'It has reached its end of life' }), noModel],
    [
      'LM Studio, no /v1',
      httpReply(200, { error: 'Unexpected endpoint or method. (POST /chat/completions)' }),
      wrongUrl,
    ],
    ['a web page', httpReply(200, '<!doctype html>\n<p>Welcome', { 'content-type': 'text/html' }), wrongUrl],
    ['no such route', httpReply(404, 'Not Found'), wrongUrl],
    ['a content filter', { text: '', finishReason: 'content_filter' }, /content filter/],
    [
      'a wait of an hour',
      httpReply(429, { title: 'Too Many Requests' }, { 'retry-after': '3600' }),
      /limiting the rate/,
    ],
    [
      'an echoed request',
      httpReply(422, { detail: [{ loc: ['body'], msg: 'Field required', input: 'maximum context length' }] }),
      /rejected the request/,
    ],
  ])('%s', async (_, reply, message) => {
    const { baseUrl, requests } = await modelServer(() => reply)
    const failure = await testConnection(endpointAt(baseUrl, { apiKey: 'key-of-the-test' })).catch(
      (error) => error,
    )
    expect(failure).toMatchObject({ name: 'Refusal', message: expect.stringMatching(message) })
    expect(failure.message).not.toContain('key-of-the-test')
    expect(requests).toHaveLength(1)
  })

  test('a server that is not running', async () => {
    await expect(testConnection(endpointAt(await closedUrl()))).rejects.toThrow(
      /Could not reach 127.0.0.1:\d+\. Check that the server is running.*ECONNREFUSED/,
    )
  })

  test('a missing key, and a base URL that is none', async () => {
    const { baseUrl } = await modelServer([], { apiKey: 'right' })
    await expect(listModels({ baseUrl, apiKey: null })).rejects.toThrow(/needs an API key/)
    await expect(testConnection(endpointAt('localhost/v1'))).rejects.toThrow(/is not a base URL/)
  })
})

describe('failures that pass', () => {
  const soon = { 'retry-after-ms': '1' }
  const partial = chunk({ content: 'Half' })
  test.concurrent.for<[string, Reply]>([
    ['a rate limit', httpReply(429, { error: { code: 'rate_limit_exceeded' } }, soon)],
    [
      'a loading model',
      httpReply(503, { error: { type: 'unavailable_error', message: 'Loading model' } }, soon),
    ],
    ['a degraded function', httpReply(400, { detail: 'DEGRADED function cannot be invoked' }, soon)],
    [
      'an error in the stream',
      streamReply([partial, { error: { code: 'server_error', message: 'Down' }, ...chunk({}, 'error') }]),
    ],
    ['an error event', streamReply([partial, 'event: error\ndata: {"message":"Down"}'])],
    ['an old error line', streamReply([partial, 'error: {"code":500,"message":"Down"}', 'data: [DONE]'])],
    ['a stream that just closes', streamReply([partial])],
    ['an empty stream', streamReply([])],
    [
      'a dropped connection',
      (response) => response.write(`data: ${JSON.stringify(partial)}\n\n`, () => response.destroy()),
    ],
  ])('%s', async ([, failure], { onTestFinished: after }) => {
    const server = await startModelServer([failure, 'Whole'])
    after(() => server.close())
    const model = await new ModelSession(agentAt(server.baseUrl).options).model()
    expect((await model.complete(ask)).text).toBe('Whole')
  })

  test('retries are bounded', async () => {
    const { model, requests } = await modelOn(() => httpReply(500, { error: 'Down' }, soon))
    await expect(model.complete(ask)).rejects.toThrow(/failed to answer.*Down/)
    expect(requests).toHaveLength(4)
  })

  test('a stream that stalls is given up', async () => {
    const { baseUrl } = await modelServer([streamReply([partial], { stall: true })])
    const reply = streamCompletion({ baseUrl, apiKey: null }, {}, new AbortController().signal, 200)
    await expect(reply).rejects.toThrow(/stopped sending/)
  })
})

describe('rejected parameters', () => {
  const effort = refusal(400, 'Function tools with reasoning_effort are not supported', {
    param: 'reasoning_effort',
  })

  test('each is learnt once', async () => {
    const { model, requests } = await modelOn([
      refusal(400, "Use 'max_completion_tokens' instead.", {
        param: 'max_tokens',
        code: 'unsupported_parameter',
      }),
      refusal(400, "Unsupported value: 'temperature' does not support 0.5"),
      httpReply(422, {
        detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }],
      }),
      effort,
    ])
    await model.complete(ask)
    await model.complete(ask)
    expect(requests).toHaveLength(6)
    expect(Object.keys(requests[5] ?? {}).sort()).toEqual([
      'max_completion_tokens',
      'messages',
      'model',
      'reasoning_effort',
      'stream',
      'tools',
    ])
  })

  test.each<[string, Reply[]]>([
    ['Ollama', [refusal(400, 'scripted does not support tools')]],
    ['OpenRouter', [refusal(404, 'No endpoints found that support tool use.', { code: 404 })]],
    ['llama-server', [refusal(500, 'tools param requires --jinja flag')]],
    [
      'vLLM',
      [
        refusal(
          400,
          '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
        ),
      ],
    ],
    ['a model that takes tools at no effort', [effort, effort]],
  ])('no tools on %s: the text protocol', async (_, refusals) => {
    const { model, requests } = await modelOn([
      ...refusals,
      '<tool_call>{"name":"read_file","arguments":{"path":"a"}}</tool_call>',
    ])
    const { calls } = await model.complete(ask)
    const result: Message = { role: 'tool', callId: calls[0]?.id ?? '', content: 'the text of a' }
    await model.complete({
      ...ask,
      messages: [...ask.messages, { role: 'assistant', content: '', calls }, result],
    })
    const last = requests.at(-1)
    expect(last).not.toHaveProperty('tools')
    expect(last?.messages).toEqual([
      { role: 'system', content: expect.stringContaining('- read_file(path') },
      { role: 'user', content: 'Go.' },
      {
        role: 'assistant',
        content: expect.stringContaining('{"name":"read_file","arguments":{"path":"a"}}'),
      },
      { role: 'user', content: expect.stringContaining('the text of a') },
    ])
  })

  test('Nemotron gets its template switches', async () => {
    const { model, requests } = await modelOn([], { endpoint: { model: 'nvidia/Nemotron-3_5-Lightning' } })
    await model.complete(ask)
    await model.complete({ messages: ask.messages, quick: true })
    expect(requests.map((request) => request.chat_template_kwargs)).toEqual([
      { force_nonempty_content: true },
      { enable_thinking: false },
    ])
  })
})

describe('the context window', () => {
  const exchange = (id: string): Message[] => [
    { role: 'assistant', content: '', calls: [{ id, name: 'read_file', args: { path: id } }] },
    { role: 'tool', callId: id, content: `${id} `.repeat(2000) },
  ]
  const long = { ...ask, messages: [...ask.messages, ...['old', 'mid', 'far', 'new'].flatMap(exchange)] }

  test.each<[string, Reply, string?]>([
    [
      'OpenAI',
      refusal(400, 'Input tokens exceed the configured limit of 4096 tokens', {
        code: 'context_length_exceeded',
      }),
    ],
    [
      'OpenRouter',
      refusal(400, 'Provider returned error', { metadata: { raw: 'maximum context length is 4096 tokens' } }),
    ],
    [
      'old vLLM',
      httpReply(400, { object: 'error', message: "This model's maximum context length is 4096 tokens." }),
    ],
    ['llama-server', refusal(400, 'Too long', { type: 'exceed_context_size_error', n_ctx: 4096 })],
    ['llama-server, late', refusal(500, 'Context size has been exceeded')],
    ['LM Studio, empty', streamReply([]), 'lmstudio'],
    ['Ollama, silent', { text: 'An answer to half of it', promptTokens: 4090 }],
  ])('an overflow on %s drops the oldest results', async (_, overflow, provider = 'custom') => {
    const { model, requests } = await modelOn([overflow, 'Fits'], { endpoint: { provider } })
    expect((await model.complete(long)).text).toBe('Fits')
    const [first = '', second = ''] = requests.map(promptOf)
    expect(first).toContain('old old')
    expect(second).not.toContain('old old')
    expect(second).toMatch(/^Be brief.\nGo.[^]*new new/)
  })

  test.each([
    ['vLLM', { models: [{ id: 'scripted', max_model_len: 9000 }] }, 9000],
    [
      'OpenRouter',
      {
        models: [
          { id: 'other', context_length: 1 },
          { id: 'scripted', context_length: 9000 },
        ],
      },
      9000,
    ],
    ['llama-server', { pages: { '/props': { default_generation_settings: { n_ctx: 9000 } } } }, 9000],
    [
      'Ollama',
      { pages: { '/api/ps': { models: [{ name: 'scripted:latest', context_length: 9000 }] } } },
      9000,
    ],
    ['Ollama, not loaded', { pages: { '/api/ps': { models: [] } } }, 4096],
    [
      'LM Studio',
      {
        pages: {
          '/api/v1/models': {
            models: [
              {
                key: 'scripted',
                max_context_length: 1,
                loaded_instances: [{ config: { context_length: 9000 } }],
              },
            ],
          },
        },
      },
      9000,
    ],
    ['a server that does not say', {}, null],
  ])('is read from %s without a completion', async (_, options, contextTokens) => {
    const { model, requests } = await modelOn([], {}, options)
    expect(model.facts.contextTokens).toBe(contextTokens)
    expect(requests).toEqual([])
  })
})

test('a template that drops tool calls gets the tools and the calls as text', async () => {
  const pages = { '/props': { chat_template_caps: { supports_tool_calls: false } } }
  const { model, requests } = await modelOn([], {}, { pages })
  const made = { id: 'c1', name: 'read_file', args: { path: 'a.js' } }
  const later: Message[] = [
    { role: 'assistant', content: '', calls: [made] },
    { role: 'tool', callId: 'c1', content: 'text' },
  ]
  await model.complete({ ...ask, messages: [...ask.messages, ...later] })
  expect(requests[0].tools).toBeUndefined()
  expect(requests[0].stop).toEqual(['</tool_call>'])
  expect(requests[0].messages[0].content).toContain('- read_file(')
  expect(requests[0].messages.slice(2)).toEqual([
    { role: 'assistant', content: '<tool_call>{"name":"read_file","arguments":{"path":"a.js"}}</tool_call>' },
    { role: 'user', content: '<tool_response>\ntext\n</tool_response>' },
  ])
})

test('with such a template, an agent is held to one call in each reply', async () => {
  const pages = { '/props': { chat_template_caps: { supports_tool_calls: false } } }
  const reading = '{"thought":"Read \\"a\\".","name":"read_file","arguments":{"path":"a.js"}}'
  const script = [
    reading,
    { text: reading.slice(0, -5), finishReason: 'length' },
    '{"thought": "All is well.", "name": "done", "arguments": {}}',
  ]
  const { model, requests } = await modelOn(script, {}, { pages })
  const first = await model.complete({ ...ask, acts: true })
  expect(first).toMatchObject({ text: 'Read "a".', calls: [{ name: 'read_file', args: { path: 'a.js' } }] })
  const messages = [...ask.messages, { role: 'assistant', content: first.text, calls: first.calls }]
  expect((await model.complete({ ...ask, messages, acts: true })).calls).toMatchObject([{ args: null }])
  expect(await model.complete({ ...ask, acts: true })).toMatchObject({ text: 'All is well.', calls: [] })
  const offered = requests[0].response_format.json_schema.schema.anyOf
  expect(offered.map(({ properties }) => properties.name.const)).toEqual(['read_file', 'done'])
  expect(requests[1].messages.at(-1).content).toBe(reading)
})

const readingA = '{"name": "read_file", "arguments": {"path": "a.js"}}'
test.each([
  ['is followed by talk that is cut off', `${readingA}\nThe file holds`, 'length', { path: 'a.js' }],
  ['ends at the stop word', `<tool_call>${readingA}`, 'stop', { path: 'a.js' }],
  ['has a value in single quotes', readingA.replace('"a.js"', "'a.js'"), 'stop', { path: 'a.js' }],
  ['is itself cut off', readingA.replace('"a.js"}}', "'a.j"), 'length', null],
])('a call in the text that %s', async (_, text, finishReason, args) => {
  const { model } = await modelOn([{ text, finishReason }])
  expect((await model.complete(ask)).calls).toMatchObject([{ name: 'read_file', args }])
})

test('Ollama is asked for the window again once a request has loaded the model', async () => {
  const running: object[] = []
  const { model } = await modelOn([], {}, { pages: { '/api/ps': { models: running } } })
  running.push({ name: 'scripted', context_length: 64_000 })
  await model.complete(ask)
  expect(model.room()).toBeGreaterThan(40_000)
})

test.each([
  ['362M', true],
  ['1.7B', true],
  ['7.6B', false],
  ['', false],
])('a model that Ollama has not loaded, of size "%s", is small: %s', async (size, small) => {
  const tags = { models: [{ name: 'scripted:latest', details: { parameter_size: size } }] }
  const { model } = await modelOn([], {}, { pages: { '/api/ps': { models: [] }, '/api/tags': tags } })
  expect(model.facts.small).toBe(small)
})

test('money is counted at the listed price', async () => {
  const models = [{ id: 'scripted', pricing: { prompt: '0.000002', completion: '0' } }]
  const { model, modelSession } = await modelOn([{ text: 'OK', promptTokens: 1000 }], {}, { models })
  await model.complete(ask)
  expect(modelSession.meter.usage.dollars).toBeCloseTo(0.002)
})

test('OPENAI_* variables reach no server', async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ['API_KEY', 'ORG_ID', 'PROJECT_ID', 'ADMIN_KEY'])
    vi.stubEnv(`OPENAI_${name}`, 'from-the-environment')
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Extra: from-the-environment')
  vi.stubEnv('OPENAI_BASE_URL', await closedUrl())
  const { baseUrl, headers } = await modelServer(['OK'])
  expect((await testConnection(endpointAt(`${baseUrl}/chat/completions`))).message).toMatch(
    /^scripted at .* answered/,
  )
  expect(JSON.stringify(headers)).not.toMatch(/from-the-environment|authorization/)
})

test('only the candidates that list models are offered', async () => {
  const running = await modelServer([], { models: [{ id: 'b' }, { id: 'a' }] })
  const found = await findLocalServers([
    await closedUrl(),
    running.baseUrl,
    running.baseUrl.replace('v1', 'other'),
  ])
  expect(found).toMatchObject([{ baseUrl: running.baseUrl, models: ['a', 'b'] }])
})
