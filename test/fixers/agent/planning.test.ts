import { expect, test } from 'vitest'
import { tempFolder } from '../../support/folders.ts'
import { call, promptOf, type Reply } from '../../support/model-server.ts'
import { agentAt, editSessionOn, lastMessage, modelServer } from './harness.ts'

const filler = Array.from({ length: 400 }, (_, n) => `export const value${n} = ${n}\n`).join('')
const files = {
  'src/a.js': `${filler}export function roundPrice(price) {\n  return Math.floor(price)\n}\n`,
  'src/b.js': 'export const unrelated = true\n',
  'test/a.test.js': 'assert(1)\n',
  'test/fixtures/prices.json': '[]',
  'vitest.config.js': 'export default {}\n',
  '.env': 'MODE=private\n',
}

const plan = (paths: string[], steps = ['Do it']) =>
  JSON.stringify({ summary: 'Round', steps, files: paths, commands: [], risk: { level: 'low', reason: '' } })

async function planWith(script: Reply[], { openedTests = [] as string[], contextTokens = 32_000 } = {}) {
  const { baseUrl, requests } = await modelServer(script)
  const { editSession } = await editSessionOn(tempFolder(files))
  const input = { request: 'roundPrice drops the cents', context: [], files: Object.keys(files), openedTests }
  return {
    made: await agentAt(baseUrl, { endpoint: { contextTokens } }).agent.plan(input, editSession),
    requests,
  }
}

test('the planner is shown the code that the request names, and may read more', async () => {
  const { made, requests } = await planWith([call('read_file', { path: 'src/b.js' }), plan(['src/a.js'])])
  expect(promptOf(requests[0]!)).toContain('402|   return Math.floor(price)')
  expect(promptOf(requests[0]!)).not.toContain('value0 ')
  expect(lastMessage(requests[1])).toBe(files['src/b.js'])
  expect(made.files).toEqual(['src/a.js'])
})

test('in a small window it plans in one request', async () => {
  const { requests } = await planWith([plan(['src/a.js'])], { contextTokens: 8000 })
  expect(requests).toMatchObject([{ response_format: { type: 'json_schema' } }])
  expect(promptOf(requests[0]!)).toContain('Math.floor(price)')
})

test.each([
  ['.env', 'Do it', /holds credentials/],
  ['vitest.config.js', 'Do it', /runner configuration/],
  ['test/fixtures/prices.json', 'Do it', /fixture/],
  ['node_modules/x/index.js', 'Do it', /installed dependency/],
  ['test/a.test.js', 'Update the assertion in a.test.js', /existing lines/],
])('a plan to edit %s goes back, and is then cut down', async (path, step, why) => {
  const refused = plan(['src/a.js', path], [step])
  const { made, requests } = await planWith([refused, refused])
  expect(lastMessage(requests[1])).toMatch(why)
  expect(made.steps.at(-1)).toMatch(why)
  expect(made.files.includes(path)).toBe(path === 'test/a.test.js')
})

test('new tests and opened ones may be planned, and a plan with nothing left fails', async () => {
  const allowed = plan(['test/a.test.js', 'vitest.config.js', '.env.local'], ['Add a case to a.test.js'])
  expect((await planWith([allowed], { openedTests: ['vitest.config.js'] })).requests).toHaveLength(1)
  await expect(planWith([plan(['.env']), plan(['.env'])])).rejects.toThrow('only edits that it may not make')
})
