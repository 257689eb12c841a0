import { expect, test } from 'vitest'
import { type Received, serve } from '../../fixers/agent/providers/server.ts'
import { chunk, httpReply, streamReply } from '../../support/model-server.ts'
import { openTestService } from '../../support/service.ts'
import { commandLine } from './cli.ts'

/** Like Nebius, it tells the window and the prices only in its verbose list. Its model never stops reading. */
function nebius() {
  const particulars = { context_length: 262_144, pricing: { prompt: '0.0000003', completion: '0.0000009' } }
  const usage = { prompt_tokens: 100_000, completion_tokens: 0 }
  const read = { id: 'c', function: { name: 'read_file', arguments: '{"path":"a.js"}' } }
  return serve({
    '/v1/models': ({ url }: Received<unknown>) =>
      httpReply(200, { data: [{ id: 'super', ...(url.search === '?verbose=true' && particulars) }] }),
    '/v1/chat/completions': () => streamReply([{ ...chunk({ tool_calls: [read] }, 'tool_calls'), usage }]),
  })
}

test('a model named on the command line has its window and price, and a dollar budget stops it', async () => {
  const { baseUrl } = await nebius()
  const cli = commandLine()
  const saved = await cli.run(['model', '--base-url', baseUrl, '--model', 'super', '--max-dollars', '0.05'])
  expect(saved.stderr).toMatch(/262,144 tokens.*\$0.3 in and \$0.9 out/)
  const { run, project } = await openTestService({ home: cli.home })
  const review = await run('run.review', { path: await project({ 'a.js': 'export const a = 1\n' }) })
  expect(review).toMatchObject({ end: 'over_budget', usage: { dollars: expect.closeTo(0.06) } })
})

test('a preset, a window and a price can be given', async () => {
  const { baseUrl } = await nebius()
  const { json } = commandLine()
  await json([
    'model',
    '--provider',
    'nebius',
    '--base-url',
    baseUrl,
    '--model',
    'super',
    '--context',
    '9000',
  ])
  expect((await json(['model', '--price', '1,2.5'])).value).toMatchObject({
    provider: 'nebius',
    contextTokens: 9000,
    price: { input: 1, output: 2.5 },
  })
  expect((await json(['model', '--provider', 'nobody', '--model', 'a'])).value.error.message).toMatch(
    /no provider "nobody".*nebius/,
  )
})
