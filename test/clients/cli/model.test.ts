import { expect, test } from 'vitest'
import { type Received, serve } from '../../fixers/agent/providers/server.ts'
import { tempFolder } from '../../support/folders.ts'
import { chunk, httpReply, streamReply } from '../../support/model-server.ts'
import { runCommand } from '../../support/processes.ts'
import { openTestService } from '../../support/service.ts'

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

const model = (home: string, ...args: string[]) =>
  runCommand(['model', ...args, '--json'], { COUNTERSIGN_HOME: home })

test('a model named on the command line has its window and price, and a dollar budget stops it', async () => {
  const { baseUrl } = await nebius()
  const home = tempFolder()
  const saved = await model(home, '--base-url', baseUrl, '--model', 'super', '--max-dollars', '0.05')
  expect(saved.stderr).toMatch(/262,144 tokens.*\$0.3 in and \$0.9 out/)
  const { run, project } = await openTestService({ home })
  const review = await run('run.review', { path: await project({ 'a.js': 'export const a = 1\n' }) })
  expect(review).toMatchObject({ end: 'over_budget', usage: { dollars: expect.closeTo(0.06) } })
})

test('a preset, a window and a price can be given', async () => {
  const { baseUrl } = await nebius()
  const home = tempFolder()
  await model(home, '--provider', 'nebius', '--base-url', baseUrl, '--model', 'super', '--context', '9000')
  expect(JSON.parse((await model(home, '--price', '1,2.5', '--escalate-to', 'ultra')).stdout)).toMatchObject({
    provider: 'nebius',
    contextTokens: 9000,
    price: { input: 1, output: 2.5 },
    escalationModel: 'ultra',
  })
  expect((await model(home, '--provider', 'nobody', '--model', 'a')).stderr).toMatch(
    /no provider "nobody".*nebius/,
  )
})
