import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import type { Plan } from '../../../src-main/core/model.ts'
import { FindingLog } from '../../../src-main/fixers/agent/findings.ts'
import { ModelSession } from '../../../src-main/fixers/agent/model-session.ts'
import { createToolContext } from '../../../src-main/fixers/agent/tool-context.ts'
import { webSearch } from '../../../src-main/fixers/agent/tools/web-search.ts'
import { startTraceExport } from '../../../src-main/fixers/agent/trace-export.ts'
import { createMasker } from '../../../src-main/secrets/masker.ts'
import { tempFolder } from '../../support/folders.ts'
import { call, promptOf, toolsOf } from '../../support/model-server.ts'
import {
  agentAt,
  editSessionOn,
  calculator,
  edit,
  lastMessage,
  modelServer,
  taskInput,
  workWith,
} from './harness.ts'

const notes = { 'notes.txt': 'one\ntwo\n' }

/** Stands for Tavily, or for a trace collector. */
async function listener(replies: [number, object][] = []) {
  const received: { url?: string; authorization?: string; body: string }[] = []
  const server = createServer(async (request, response) => {
    received.push({
      url: request.url,
      authorization: request.headers.authorization,
      body: await text(request),
    })
    const [status, body] = replies.shift() ?? [200, {}]
    response.writeHead(status, { connection: 'close' }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received }
}

test('a task becomes one change with the plan’s commands and risk, and may edit only the tests opened to it', async () => {
  const plan: Plan = {
    summary: 'Rename twice to double',
    steps: ['Rename it'],
    files: ['src/math.js'],
    commands: ['npm install', 'npm test'],
    risk: { level: 'medium', reason: 'It is exported.' },
  }
  const { kept, requests } = await workWith(
    { ...calculator, 'test/other.txt': 'twice' },
    [
      edit('src/math.js', 'twice', 'double', { all: true }),
      edit('test/other.txt', 'twice', 'double', { all: true }),
      edit('test/math.test.js', 'twice', 'double', { all: true }),
    ],
    {
      plan,
      openedTests: ['./test/math.test.js'],
      context: [{ path: 'src/math.js', startLine: 5, endLine: 7 }],
    },
  )
  expect(promptOf(requests[0]!)).toMatch(/5\| export function twice[^]*src\/math.js lines 5 to 7/)
  expect(lastMessage(requests[2])).toContain('off limits')
  expect(kept).toMatchObject([
    { title: plan.summary, commands: ['npm install'], modelRisk: plan.risk, proof: 'passing' },
  ])
  expect(Object.keys(kept[0]?.files ?? {})).toEqual(['src/math.js', 'test/math.test.js'])
})

test('the model may correct a test that it has just added', async () => {
  const added = call('add_test', { path: 'test/new.test.js', content: 'let a = 1\n' })
  const { kept } = await workWith(notes, [added, edit('test/new.test.js', '1', '2')])
  expect(kept[0]?.files).toEqual({ 'test/new.test.js': 'let a = 2\n' })
})

test('the model may add cases to an existing test file, and correct them', async () => {
  const path = 'test/math.test.js'
  const { kept, requests } = await workWith(calculator, [
    call('add_test', { path, content: "test('doubles zero', () => assert.equal(twice(0), 1))\n" }),
    edit(path, 'twice(0), 1', 'twice(0), 0'),
    edit(path, 'twice(4), 8', 'twice(4), 9'),
  ])
  expect(lastMessage(requests[3])).toContain('off limits')
  expect(kept[0]?.files).toEqual({
    [path]: `${calculator[path]}\ntest('doubles zero', () => assert.equal(twice(0), 0))\n`,
  })
})

test('steering that arrives during the last reply is still heard', async () => {
  const server = await modelServer((request, index) => {
    if (index === 0) agent.steer('Capitals, please.')
    return lastMessage(request).includes('Capitals') ? edit('notes.txt', 'one', 'ONE') : 'Done.'
  })
  const { agent } = agentAt(server.baseUrl)
  const { editSession, kept } = await editSessionOn(tempFolder(notes))
  await agent.work(editSession, taskInput())
  expect(kept[0]?.files).toEqual({ 'notes.txt': 'ONE\ntwo\n' })
})

test('a reply continues the stored conversation in a new agent', async () => {
  const first = await workWith(notes, [edit('notes.txt', 'one', 'uno'), 'It is Spanish now.'], {
    request: 'Translate it.',
  })
  const history = JSON.parse(JSON.stringify(first.outcome.history))
  const { requests } = await workWith(notes, [], { request: 'The second line too.', history })
  expect(requests[0]?.messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'assistant',
    'user',
  ])
  expect(promptOf(requests[0]!)).toMatch(/Translate it[^]*Spanish now[^]*The second line too/)
})

test('web search is offered with a key, masks its query, and stops at a spent plan', async () => {
  const offered = await workWith(notes, [], {}, { tavilyKey: 'tavily-key' })
  expect(toolsOf(offered.requests[0]!)).toContain('web_search')

  const results = [{ title: 'Title', url: 'https://example.com', content: 'Snippet' }]
  const { url, received } = await listener([
    [200, { results }],
    [432, { detail: { error: 'Limit' } }],
  ])
  const { options } = agentAt(url, { masker: createMasker(['orchard-lantern-5521']) })
  const { editSession } = await editSessionOn(tempFolder(notes))
  const context = createToolContext(new ModelSession(options), editSession, {
    findings: new FindingLog(() => {}),
  })
  const tool = webSearch('tavily-key', url)
  const search = () => tool.run({ query: `orchard-lantern-5521 ${'word '.repeat(200)}` }, context, 1000)
  expect((await search()).text).toBe('Title\nhttps://example.com\nSnippet')
  await expect(search()).rejects.toThrow(/limit is used up/)
  await expect(search()).rejects.toThrow(/limit is used up/)
  expect(received.map(({ authorization }) => authorization)).toEqual([
    'Bearer tavily-key',
    'Bearer tavily-key',
  ])
  expect(JSON.parse(received[0]?.body ?? '').query).toMatch(/^__SECRET_.{391}$/)
})

test('traces nest by the GenAI conventions, and hold no code or prompt', async () => {
  const { url, received } = await listener()
  const exporting = await startTraceExport(url)
  await workWith(notes, [edit('notes.txt', 'one', 'private code')], { request: 'private prompt' })
  await exporting.stop()
  const spans: Record<string, string>[] = received.flatMap(
    ({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans,
  )
  const parent = spans.find(({ name }) => name === 'invoke_agent task')
  const children = spans.filter(({ parentSpanId }) => parentSpanId === parent?.spanId)
  expect(children.map(({ name }) => name)).toEqual([
    'chat scripted',
    'execute_tool edit_file',
    'chat scripted',
  ])
  expect(received[0]?.url).toBe('/v1/traces')
  expect(JSON.stringify(spans)).toContain('gen_ai.usage.input_tokens')
  expect(JSON.stringify(spans)).not.toMatch(/private|notes\.txt/)
})
