import { expect, test } from 'vitest'
import { readPlan } from '../../src-main/fixers/agent/planning/read-plan.ts'
import { agentAt, lastMessage, modelServer } from '../fixers/agent/harness.ts'
import { httpReply, promptOf } from '../support/model-server.ts'

const plan = {
  summary: 'Validate the form',
  steps: ['Check the email'],
  files: ['src/form.js'],
  commands: [],
  risk: { level: 'low', reason: 'Small' },
}
const json = JSON.stringify(plan)
const but = (more: object) => JSON.stringify({ ...plan, ...more })
const input = { request: 'Add validation', context: [], files: ['src/form.js'] }

test.each([
  ['a code fence and prose', `Here {is} my plan:\n\`\`\`json\n${json}\n\`\`\`\nGood luck.`],
  ['single quotes and a trailing comma', json.replaceAll('"', "'").replace(/}$/, ',}')],
  ['bare keys and a comment', json.replace(/"(\w+)":/g, '$1:').replace('{', '{ // the plan\n')],
  ['a wrapper', `{"plan": ${json}}`],
  [
    'steps and files as objects',
    but({ steps: [{ step: 1, description: 'Check the email' }], files: [{ path: 'src/form.js' }] }),
  ],
  ['strings for lists', but({ steps: 'Check the email', files: '.\\src\\form.js', commands: null })],
  ['a risk in capitals', but({ risk: { level: 'LOW', reason: 'Small' } })],
])('a plan with %s is repaired', (_, reply) => expect(readPlan(reply)).toEqual({ plan }))

test.each([
  ['prose alone', 'I would validate the email.', /no complete JSON/],
  ['a cut-off end', json.slice(0, -8), /no complete JSON/],
  ['no steps', but({ steps: [] }), /steps/],
  ['no files', but({ files: undefined }), /files/],
  ['no risk', but({ risk: undefined }), /risk.level/],
  ['an unknown risk', but({ risk: 'harmless' }), /risk.level/],
  ['a path out of the project', but({ files: ['src/../../x'] }), /inside the project/],
])('a plan with %s is not made up', (_, reply, problem) => {
  expect(readPlan(reply)).toEqual({ problem: expect.stringMatching(problem) })
})

test('it falls back from json_schema, and is told what was wrong', async () => {
  const noSchema = httpReply(400, { error: "'response_format.type' must be 'text'" })
  const { baseUrl, requests } = await modelServer([noSchema, but({ steps: [] }), json])
  expect(await agentAt(baseUrl).agent.plan(input)).toEqual(plan)
  expect(requests[0]?.response_format).toMatchObject({
    type: 'json_schema',
    json_schema: { name: 'plan', strict: true },
  })
  expect(requests[1]).not.toHaveProperty('response_format')
  expect(lastMessage(requests[2])).toContain('steps')
})

test('a plan that never validates is a clear failure, unless a stronger model makes one', async () => {
  const { baseUrl, requests } = await modelServer(({ model }) => (model === 'strong' ? json : 'No.'))
  await expect(agentAt(baseUrl).agent.plan(input)).rejects.toThrow(
    /no valid plan in 3 tries.*Nothing was changed/,
  )
  expect(requests).toHaveLength(3)
  expect(await agentAt(baseUrl, { endpoint: { escalationModel: 'strong' } }).agent.plan(input)).toEqual(plan)
})

test('a selection in a long file is sent, and an env file is not', async () => {
  const { baseUrl, requests } = await modelServer([json])
  const text = Array.from({ length: 5000 }, (_, index) => `call(${index + 1})`).join('\r\n')
  const context = [
    { path: 'src/form.js', text, startLine: 4000, endLine: 4002 },
    { path: '.env', text: 'MODE=private' },
  ]
  await agentAt(baseUrl, { endpoint: { contextTokens: 4096 } }).agent.plan({ ...input, context })
  expect(promptOf(requests[0]!)).toContain('4000| call(4000)\n4001| call(4001)\n4002| call(4002)')
  expect(promptOf(requests[0]!)).not.toMatch(/call\(10\)|private/)
})
