import { describe, expect, test } from 'vitest'
import type { Endpoint } from '../../../../src-main/fixers/agent/api.ts'
import { joinList } from '../../../../src-main/fixers/agent/model-client/apis/fragments.ts'
import type { Ask, Message, Reply } from '../../../../src-main/fixers/agent/model-client/messages.ts'
import { readFile } from '../../../../src-main/fixers/agent/tools/read-file.ts'
import { tempFolder } from '../../../support/folders.ts'
import { chunk, httpReply, streamReply } from '../../../support/model-server.ts'
import { openTestService } from '../../../support/service.ts'
import { agentAt, calculator, editSessionOn, modelServer, taskInput } from '../harness.ts'
import {
  anthropic,
  cacheMarksIn,
  type Chat,
  deepSeek,
  gemini,
  mistral,
  newcomer,
  openAi,
  openRouterClaude,
  type Step,
} from './mocks.ts'
import { modelAt, type Received, refuse, type Routes, serve } from './server.ts'

const read = { name: 'read_file', args: { path: 'src/math.js' } }
const edit = (old: string, replacement: string) => ({
  name: 'edit_file',
  args: { path: 'src/math.js', old, new: replacement },
})
const ask = {
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Go.' },
  ],
  tools: [readFile.spec],
} satisfies Ask

const after = ({ text, calls, reasoning }: Pick<Reply, 'text' | 'calls' | 'reasoning'>): Ask => ({
  ...ask,
  messages: [
    ...ask.messages,
    { role: 'assistant', content: text, calls, reasoning },
    ...calls.map(({ id }): Message => ({ role: 'tool', callId: id, content: 'The file.' })),
  ],
})

const claude = { provider: 'anthropic', model: 'claude-test', apiKey: 'key-of-the-test' }
const providers: [string, (steps: Step[]) => Routes, Partial<Endpoint>][] = [
  ['Claude through OpenRouter', openRouterClaude, { provider: 'openrouter', model: 'anthropic/claude-test' }],
  ['DeepSeek', deepSeek, { provider: 'deepseek' }],
  ['Gemini', gemini, { provider: 'gemini' }],
  ['Mistral', mistral, { provider: 'mistral' }],
  ['a provider that nobody knows', newcomer, { provider: 'xai' }],
  ['OpenAI', openAi, { provider: 'openai' }],
  ['Anthropic', anthropic, claude],
]

test.each(providers)('%s refuses nothing in a task and a reply', async (_, mock, endpoint) => {
  const { baseUrl, posts, refused } = await serve(mock([read, read, 'It is wrong.', read, 'Line 2.']))
  const { editSession } = await editSessionOn(tempFolder({ 'src/math.js': calculator['src/math.js'] }))
  const work = (more = {}) => agentAt(baseUrl, { endpoint }).agent.work(editSession, taskInput(more))
  const { history } = await work()
  const reply = await work({ history: JSON.parse(JSON.stringify(history)) })
  expect(reply).toMatchObject({ end: 'done', summary: 'Line 2. #5' })
  expect(JSON.stringify(posts.at(-1)?.body)).toMatch(/call_1.*It is wrong.*call_4/)
  expect(refused()).toEqual([])
})

test("DeepSeek gets a review's test results, and the stored conversation with a reply", async () => {
  const fix = [edit('a - b', 'a * b'), 'Fixed.', edit('a * b', 'a + b'), 'Fixed now.']
  const { baseUrl, posts, refused } = await serve(deepSeek([...fix, edit('a + b', 'b + a')]))
  const { call, run, project } = await openTestService({ model: { baseUrl, model: 'scripted' } })
  await call('settings.set', { engines: { repair: false } })
  const { changes } = await run('run.review', { path: await project(calculator) })
  expect(changes).toHaveLength(1)
  expect(await run('run.reply', { changeId: changes[0].id, text: 'Swap them.' })).toMatchObject({
    end: 'done',
  })
  expect(JSON.stringify(posts.at(-1)?.body)).toMatch(/Step 1.*Countersign ran the checks.*Swap them/)
  expect(refused()).toEqual([])
})

describe('opaque fields', () => {
  test.each(providers)('of %s reach no other model or endpoint', async (_, mock, endpoint) => {
    const own = await serve(mock([read]))
    const other = await serve(mock([]))
    const reply = await (await modelAt(own.baseUrl, { endpoint })).model.complete(ask)
    for (const [server, model] of [
      [own, 'another'],
      [other, endpoint.model ?? 'scripted'],
    ] as const) {
      const opened = await modelAt(server.baseUrl, { endpoint: { ...endpoint, model } })
      await opened.model.complete(after(reply)).catch(() => null)
    }
    const bodies = [...own.posts.slice(1), ...other.posts].map(({ body }) => JSON.stringify(body))
    expect(bodies.filter((body) => body.includes('call_1')).length).toBeGreaterThanOrEqual(2)
    expect(bodies.join()).not.toMatch(/signed-|sealed-|Step |x_state/)
  })

  test.each([
    ['DeepSeek', deepSeek],
    ['Gemini', gemini],
  ])("%s takes over another model's turns, with its tools", async (_, mock) => {
    const { baseUrl, posts } = await serve(mock([read]))
    const { model } = await modelAt(baseUrl)
    const { calls } = await model.complete(after({ text: '', calls: [{ id: 'foreign', ...read }] }))
    expect(calls).toMatchObject([read])
    expect(posts.at(-1)?.body.tools).toHaveLength(1)
  })

  test('a refusal over signatures is never taken for a lack of tools', async () => {
    const { baseUrl, requests } = await modelServer(() =>
      refuse('Function call is missing a thought_signature'),
    )
    await expect((await modelAt(baseUrl)).model.complete(ask)).rejects.toThrow(/thought_signature/)
    expect(requests.every(({ tools }) => tools)).toBe(true)
  })

  test('those that no longer verify are given up, and later ones go back again', async () => {
    const sealed = (seal: string) => streamReply([chunk({ content: 'Hm.', seal }, 'stop')])
    const { baseUrl, requests } = await modelServer([
      sealed('old'),
      refuse('Invalid `signature` in `thinking` block'),
      sealed('new'),
    ])
    const { model } = await modelAt(baseUrl)
    const second = after(await model.complete(ask))
    const third = after(await model.complete(second)).messages.slice(2)
    await model.complete({ ...ask, messages: [...second.messages, ...third] })
    expect(
      requests
        .at(-1)
        ?.messages.slice(2)
        .map(({ seal }) => seal),
    ).toEqual([undefined, 'new'])
  })

  test('a signature closes its block, and encrypted blocks stay apart', () => {
    const text = (fields: object) => ({ type: 'reasoning.text', index: 0, ...fields })
    const sealed = (data: string) => ({ type: 'reasoning.encrypted', index: 0, data })
    const pieces = [
      text({ text: 'a' }),
      sealed('x'),
      sealed('y'),
      text({ signature: '1' }),
      text({ text: 'b' }),
      text({ text: 'c', signature: '2' }),
    ]
    expect(joinList([], pieces)).toEqual([
      text({ text: 'a', signature: '1' }),
      sealed('x'),
      sealed('y'),
      text({ text: 'bc', signature: '2' }),
    ])
  })
})

describe('the Responses API', () => {
  const paths = (posts: Received<unknown>[]) => posts.map(({ url }) => url.pathname.replace('/v1/', ''))

  test.each([
    ['tools with reasoning', {}],
    [
      'a model that has no other',
      {
        '/v1/chat/completions': () =>
          refuse('This model is only supported in v1/responses and not in v1/chat/completions.', 404),
      },
    ],
  ])('is turned to for %s, also by requests side by side', async (_, routes) => {
    const { baseUrl, posts } = await serve({ ...openAi([read, read]), ...routes })
    const { model } = await modelAt(baseUrl)
    const [reply] = await Promise.all([model.complete(ask), model.complete(ask)])
    await model.complete(after(reply))
    expect(paths(posts).sort()).toEqual([...Array(2).fill('chat/completions'), ...Array(3).fill('responses')])
    expect(posts.at(-1)).toMatchObject({
      status: 200,
      body: { reasoning: { effort: 'medium' }, tools: [{ name: 'read_file' }] },
    })
  })

  test.each(['openai', 'anthropic'])(
    'a gateway for %s that has only Chat Completions is spoken to in that',
    async (provider) => {
      const { baseUrl, refused } = await serve(deepSeek(['Hello']))
      const { model } = await modelAt(baseUrl, { endpoint: { provider } })
      expect((await model.complete(ask)).text).toBe('Hello #1')
      await model.complete(ask)
      expect(refused()).toHaveLength(1)
    },
  )

  test('a model that does not reason, with a schema', async () => {
    const output = [{ type: 'message', content: [{ type: 'output_text', text: '{}' }] }]
    const { baseUrl, posts } = await serve({
      '/v1/responses': ({ body }: Received<Chat>) => {
        if (body.include)
          return refuse('Encrypted content is not supported with this model.', 400, { param: 'include' })
        if (body.reasoning)
          return refuse("Unsupported parameter: 'reasoning.effort'", 400, { param: 'reasoning.effort' })
        return httpReply(200, { output, error: null })
      },
    })
    const { model } = await modelAt(baseUrl, { endpoint: { provider: 'openai' } })
    const schema = { name: 'plan', schema: { type: 'object' } }
    expect((await model.complete({ messages: ask.messages, schema })).text).toBe('{}')
    expect(posts.at(-1)?.body).toMatchObject({
      store: false,
      text: { format: { type: 'json_schema', ...schema } },
    })
  })

  test('a reply that is cut off while it reasons is not sent back, and a failed one names its cause', async () => {
    const output = [{ type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed', summary: [] }]
    const events = [
      {
        type: 'response.incomplete',
        response: { output, incomplete_details: { reason: 'max_output_tokens' } },
      },
      { type: 'response.failed', response: { error: { code: 'insufficient_quota', message: 'Pay.' } } },
    ]
    const { baseUrl, posts } = await serve({ '/v1/responses': () => streamReply(events.splice(0, 1)) })
    const { model } = await modelAt(`${baseUrl}/responses`, { endpoint: { provider: 'openai' } })
    const reply = await model.complete(ask)
    expect(reply).toMatchObject({ text: '', cutOff: true })
    await expect(model.complete(after(reply))).rejects.toThrow(/out of credit/)
    expect(JSON.stringify(posts[1]?.body)).not.toContain('rs_1')
  })
})

describe("Claude's prompt cache", () => {
  const mark = { cache_control: { type: 'ephemeral' } }

  test('is asked for at Anthropic, and priced', async () => {
    const { baseUrl, posts } = await serve(anthropic([]))
    const { model, meter } = await modelAt(baseUrl, {
      endpoint: { ...claude, price: { input: 10, output: 100 } },
    })
    await model.complete(ask)
    expect(posts[0]?.body).toMatchObject({ system: [mark], messages: [{ content: [mark] }] })
    expect(meter.usage).toEqual({ inputTokens: 9900, outputTokens: 10, dollars: expect.closeTo(0.021, 6) })
  })

  test.each([
    ['anthropic/claude-test', ask, 2],
    ['anthropic/claude-test', { messages: ask.messages }, 0],
    ['qwen-claude-distilled', ask, 0],
  ])('is asked for through a gateway only in a conversation with Claude: %s', async (name, asked, marks) => {
    const { baseUrl, requests } = await modelServer([])
    await (await modelAt(baseUrl, { endpoint: { model: name } })).model.complete(asked)
    expect(requests.map(cacheMarksIn)).toEqual([marks])
  })

  test('is done without where it is refused', async () => {
    const { baseUrl, requests } = await modelServer([refuse('Unknown field cache_control')])
    await (await modelAt(baseUrl, { endpoint: { model: 'claude-test' } })).model.complete(ask)
    expect(requests.map(cacheMarksIn)).toEqual([2, 0])
  })
})
