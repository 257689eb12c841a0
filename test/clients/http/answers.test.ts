import addFormats from 'ajv-formats'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { apiClient, newFilePatch, workflowPlan } from '../../support/api.ts'
import { fixAdd, maths, mathsWith } from '../../support/maths-project.ts'
import { patchOf, serviceWithModel } from '../../support/service.ts'
import { serve } from '../../support/team-gate.ts'

test('real responses fit the schemas that the OpenAPI document gives for them', async () => {
  const { service, call: local, project } = await serviceWithModel(() => JSON.stringify(workflowPlan))
  const path = await project(maths)
  const { url } = await serve(service)
  const { token } = await local('token.create', { for: 'admin' })
  const api = apiClient(url, token)
  const document = (await api.get('/openapi.json')).body
  const ajv = addFormats(new Ajv2020({ strict: false, allErrors: true })).addSchema(document, 'api')
  const problemsOf = ({ $ref, ...inline }, value) => {
    const validate = $ref ? ajv.getSchema(`api${$ref}`) : ajv.compile(inline)
    return validate(value) ? [] : validate.errors
  }

  let id = ''
  async function check(method: string, route: string, body?: object, expected = /^20/) {
    const answer = await api.send(method.toUpperCase(), route.replace('{id}', id), body)
    expect(`${answer.status} ${route} ${answer.body?.error?.message}`).toMatch(expected)
    const { schema } = document.paths[route][method].responses[answer.status].content['application/json']
    expect(problemsOf(schema, answer.body), route).toEqual([])
    expect(problemsOf(schema, 'text'), route).not.toEqual([])
    return answer.body
  }
  const call = (name: string, input = {}) => check('post', `/api/call/${name}`, input)
  const submit = (title: string, more = {}) =>
    check('post', '/approvals', { title, patch: newFilePatch(`${title}.txt`), ...more })

  const patch = patchOf(maths, { 'maths.js': mathsWith(fixAdd), 'auth/a.txt': 'a\n' })
  const change = await submit('proved', { patch, project: path })
  expect(change.evidence.verdict.fixed).toHaveLength(1)
  const { digest } = change
  id = change.id
  await check('post', '/api/cr/{id}/approve', { digest, comment: 'Fine' })
  for (const route of [
    '/health',
    '/openapi.json',
    '/api/cr',
    '/api/audit',
    '/api/runtime',
    '/api/policy',
    '/api/incident',
  ])
    await check('get', route)
  for (const route of [
    '/api/cr/{id}',
    '/api/cr/{id}/diff',
    '/api/cr/{id}/evidence',
    '/approvals/{id}/decision',
  ])
    await check('get', route)
  for (const name of ['reveal', 'revision', 'events', 'wait']) await call(`change.${name}`, { id })
  await check('post', '/generate-plan', { task: 'Add CI' })
  await check('post', '/api/cr/{id}/approve', {}, /^400/)
  await check('post', '/api/cr/{id}/approve', { digest: 'abc' }, /^409/)

  const stream = await fetch(`${url}/approvals/${id}/events`, {
    headers: { authorization: `Bearer ${token}` },
  })
  const reader = stream.body.pipeThrough(new TextDecoderStream()).getReader()
  const [, data] = /^data: (.*)$/m.exec((await reader.read()).value)
  await reader.cancel()
  const { content } = document.paths['/approvals/{id}/events'].get.responses[200]
  expect(problemsOf(content['text/event-stream']['x-event-data'], JSON.parse(data))).toEqual([])

  const changes = [{ id, digest }]
  await call('gate.checkApply', { changes })
  await call('gate.lease', { leaseId: 'one', kind: 'apply', changes, evidence: null, files: [] })
  expect(await call('gate.leases')).toHaveLength(1)
  await call('gate.settle', { leaseId: 'one', outcome: 'failed' })
  await call('gate.findProject', { name: change.project.id })
  await call('gate.preview', { paths: ['.env'], commands: ['git push --force'] })
  for (const vote of ['reject', 'request-changes']) {
    const bare = await submit(vote)
    id = bare.id
    await check('get', '/api/cr/{id}/evidence')
    await check('post', `/api/cr/{id}/${vote}`, { digest: bare.digest, comment: 'No' })
  }

  await check('put', '/api/policy/path-rules', {
    pathRules: [{ glob: '*.txt', effect: 'deny', reason: 'No.' }],
  })
  expect(
    (await call('policy.simulate', { text: 'pathRules: [{glob: "**", effect: deny}]' })).changes,
  ).not.toEqual([])
  await check('put', '/api/incident', { enabled: true, reason: 'A leak' })
  await call('token.revoke', { id: (await call('token.create', { for: 'agent' })).id })
  await call('actor.edit', { id: 'agent', name: 'Helper' })
  await call('audit.record', { event: { action: 'check.ran', summary: 'Ran' } })
  const reads = 'policy.history actor.me actor.list token.list overview.show'
  for (const name of `${reads} audit.verify audit.status audit.facets audit.archives audit.head`.split(' '))
    await call(name)

  const answers = Object.values(document.paths)
    .flatMap((methods) => Object.values(methods))
    .flatMap(({ responses }) => Object.values(responses))
  expect(answers.filter((answer) => !Object.values(answer.content ?? {})[0]?.schema)).toEqual([])
})
