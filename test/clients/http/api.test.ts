import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { useCases } from '../../../src-main/host/all-use-cases.ts'
import { sharedUseCases } from '../../../src-main/host/use-cases.ts'
import { apiClient, newFilePatch, workflowPlan } from '../../support/api.ts'
import { verdict } from '../../support/facts.ts'
import { tempFolder } from '../../support/folders.ts'
import { fixAdd, maths, mathsWith } from '../../support/maths-project.ts'
import { promptOf } from '../../support/model-server.ts'
import { runCommand, startCommand } from '../../support/processes.ts'
import { openTestService, patchOf, serviceWithModel } from '../../support/service.ts'
import { serve } from '../../support/team-gate.ts'

async function served(opened?, requestsPerMinute?: number) {
  opened ??= await openTestService()
  const { url } = await serve(opened.service, requestsPerMinute)
  const [tokens, clients] = [{}, {}]
  for (const id of ['viewer', 'developer', 'lead', 'admin', 'agent']) {
    tokens[id] = await opened.call('token.create', { for: id })
    clients[id] = apiClient(url, tokens[id].token)
  }
  return { ...opened, ...clients, url, tokens }
}

const note = { title: 'Add a note', patch: newFilePatch('note.txt') }
const fix = { title: 'Fix add', patch: patchOf(maths, { 'maths.js': mathsWith(fixAdd) }) }

test('serve prints its address, takes a patch with a token from the command line, and stops on SIGTERM', async () => {
  const env = { COUNTERSIGN_HOME: tempFolder() }
  const { token } = JSON.parse(
    (await runCommand(['token', 'create', '--for', 'agent', '--json'], env)).stdout,
  )
  const server = await startCommand(['serve', '--port', '0'], env)
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
  const { status, body } = await apiClient(server.url, token).post('/approvals', note)
  expect([status, body.status, body.bare]).toEqual([201, 'pending', true])
  const stream = await fetch(`${server.url}/approvals/${body.id}/events`, {
    headers: { authorization: `Bearer ${token}` },
  })
  expect(await server.stop()).toBe(0)
  expect(await stream.text()).toContain('change.proposed')
})

test('serve ends cleanly when one Ctrl+C reaches it several times', async () => {
  const server = await startCommand(['serve', '--port', '0'], { COUNTERSIGN_HOME: tempFolder() })
  const exited = server.stop('SIGINT')
  for (let echo = 0; echo < 3; echo++) {
    await sleep(1)
    void server.stop('SIGINT')
  }
  expect(await exited).toBe(0)
})

test('every documented route but the health check refuses a missing, unknown or revoked token', async () => {
  const { url, viewer, tokens, call } = await served()
  const { paths } = (await viewer.get('/openapi.json')).body
  await call('token.revoke', { id: tokens.viewer.id })
  expect((await viewer.get('/api/cr')).status).toBe(401)
  expect((await apiClient(url, 'cs_unknown').get('/api/cr')).body.error.code).toBe('unauthenticated')
  const open = []
  const statuses = []
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      const { status } = await apiClient(url).send(method.toUpperCase(), path)
      if (status === 200) open.push(path)
      else statuses.push(status)
    }
  }
  expect(open).toEqual(['/health', '/api/health'])
  expect(new Set(statuses)).toEqual(new Set([401, 429]))
  expect((await apiClient(url, tokens.lead.token).get('/api/cr')).status).toBe(200)
})

test('the OpenAPI document has every shared use case and no dangling reference, and no other is served', async () => {
  const { admin } = await served()
  const document = (await admin.get('/api/openapi.json')).body
  for (const name of Object.keys(useCases)) {
    const shared = name in sharedUseCases
    expect(`/api/call/${name}` in document.paths).toBe(shared)
    if (!shared) expect((await admin.post(`/api/call/${name}`)).status).toBe(404)
  }
  const resolve = (pointer: string) =>
    pointer
      .split('/')
      .slice(1)
      .reduce((part, key) => part?.[key], document)
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(
    ([, pointer]) => pointer,
  )
  expect(references.filter((pointer) => !resolve(pointer))).toEqual([])
  expect(document.components.schemas.Change.properties.evidence.anyOf[0].properties.verdict.required).toEqual(
    expect.arrayContaining(['added', 'rewritten', 'rewrites', 'moved']),
  )
  const required = (path) =>
    resolve(document.paths[path].post.requestBody.content['application/json'].schema.$ref).required
  expect([required('/approvals'), required('/api/cr/{id}/approve')]).toEqual([['title', 'patch'], ['digest']])
})

test('a vote names its digest, needs its role, and is cast as the owner of the token', async () => {
  const { agent, viewer, developer, lead, events } = await served()
  const { id, digest, requester } = (await agent.post('/api/approvals', { ...note, requester: 'admin' })).body
  expect(requester).toBe('agent')
  const vote = async (client, verb, body) => (await client.post(`/api/cr/${id}/${verb}`, body)).status
  expect(await vote(agent, 'approve', { digest })).toBe(403)
  expect(await vote(viewer, 'approve', {})).toBe(403)
  expect(await vote(developer, 'reject', { digest })).toBe(403)
  expect(await vote(developer, 'approve', {})).toBe(400)
  expect((await developer.post('/api/call/change.approve', { id })).status).toBe(400)
  expect(await vote(lead, 'request-changes', { digest, comment: 'Say more.' })).toBe(200)

  const revised = (
    await agent.post('/approvals', { ...note, patch: newFilePatch('note.txt', 'more'), revises: id })
  ).body
  expect(await vote(developer, 'approve', { digest })).toBe(409)
  expect(await vote(developer, 'approve', { digest: revised.digest, actor: 'admin' })).toBe(200)
  expect((await agent.get(`/approvals/${id}/decision`)).body).toMatchObject({
    status: 'approved',
    mode: 'approval_required',
    approvals: [{ actor: 'developer' }],
    comments: [{ actor: 'lead', text: 'Say more.' }, { actor: 'developer' }],
  })
  expect(await events({ action: 'change.approved' })).toMatchObject([{ actor: 'developer', door: 'http' }])
})

test('an agent reads only its own changes', async () => {
  const { agent, developer } = await served()
  const { id } = (await developer.post('/approvals', note)).body
  const paths = [
    `/api/cr/${id}`,
    `/approvals/${id}/decision`,
    `/approvals/${id}/events`,
    '/api/audit',
    '/api/runtime',
  ]
  expect(await Promise.all(paths.map(async (path) => (await agent.get(path)).status))).toEqual([
    404, 404, 404, 403, 403,
  ])
  expect((await agent.get('/api/cr')).body).toEqual([])
})

test('a retry makes no second change, with a key or without', async () => {
  const { developer, lead } = await served()
  const send = async (client, body, key?) =>
    (await client.post('/approvals', body, key && { 'idempotency-key': key })).body
  const [first, ...again] = await Promise.all([1, 2, 3].map(() => send(developer, note)))
  expect(again.map(({ id }) => id)).toEqual([first.id, first.id])
  expect((await send(lead, note)).id).not.toBe(first.id)

  const keyed = await send(developer, fix, 'one')
  for (const { id, digest } of [first, keyed]) await lead.post(`/api/cr/${id}/reject`, { digest })
  expect(await send(developer, fix, 'one')).toMatchObject({ id: keyed.id, status: 'rejected' })
  expect((await send(developer, note, 'one')).error.code).toBe('conflict')
  expect((await send(developer, note)).id).not.toBe(first.id)
})

test('a patch is proved only in a project that the user has trusted', async () => {
  const { developer, project, call, events } = await served()
  const unopened = tempFolder(maths)
  const untrusted = (await call('project.open', { path: tempFolder(maths) })).path
  const send = async (name, more = {}) =>
    (await developer.post('/approvals', { ...fix, title: name, project: name, ...more })).body
  expect(await send(unopened)).toMatchObject({ bare: true, project: null, proof: 'untested' })
  expect(await send(untrusted)).toMatchObject({ bare: true, project: { name: basename(untrusted) } })
  expect(await events({ action: 'check.ran' })).toEqual([])

  const trusted = await project(maths)
  expect(await send(basename(trusted))).toMatchObject({ bare: false, proof: 'proven' })
  expect(readFileSync(join(trusted, 'maths.js'), 'utf8')).toBe(maths['maths.js'])
})

test("reported evidence says whose it is, and an agent's never earns auto_approved", async () => {
  const { agent, developer, call } = await served()
  const { id } = await call('project.open', { path: tempFolder(maths) })
  const body = {
    ...fix,
    project: id,
    baseFiles: { 'maths.js': maths['maths.js'] },
    evidence: { treeHash: 'abc', scope: 'full', verdict: verdict('proven'), checks: [] },
  }
  expect((await developer.post('/approvals', body)).body).toMatchObject({
    bare: false,
    decision: { mode: 'auto_approved' },
    evidence: { reportedBy: 'developer' },
  })
  expect((await agent.post('/approvals', body)).body).toMatchObject({
    decision: { mode: 'warning' },
    evidence: { reportedBy: 'agent', reportedByAgent: true },
  })
})

test('the event stream is live, resumes after Last-Event-ID, and ends when its token is revoked', async () => {
  const { url, tokens, agent, lead, call } = await served()
  const { id, digest } = (await agent.post('/approvals', note)).body
  async function follow(headers = {}) {
    const response = await fetch(`${url}/approvals/${id}/events`, {
      headers: { authorization: `Bearer ${tokens.agent.token}`, ...headers },
    })
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    let text = ''
    return async (wanted: RegExp) => {
      while (!wanted.test(text)) {
        const { value, done } = await reader.read()
        if (done) throw new Error(`The stream ended after: ${text}`)
        text += value
      }
      return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data))
    }
  }
  const live = await follow()
  const before = await live(/new → pending.*\nid: \d+\n/)
  const resumed = await follow({ 'last-event-id': String(before.at(-1).seq) })
  await lead.post(`/api/cr/${id}/approve`, { digest })
  const after = await resumed(/pending → approved.*\n/)
  expect(after.map(({ action, change }) => [action, change.status])).toEqual([
    ['change.approved', 'approved'],
    ['change.status', 'approved'],
  ])
  expect((await live(/pending → approved.*\n/)).map(({ seq }) => seq)).toEqual(
    [...before, ...after].map(({ seq }) => seq),
  )

  await call('token.revoke', { id: tokens.agent.id })
  await lead.post(`/api/cr/${id}/reject`, { digest })
  expect((await live(/event: error\ndata: .*\n/)).at(-1).error.code).toBe('unauthenticated')
})

test('path rules, incident mode, the audit log and the runtime have their routes', async () => {
  const { developer, lead, viewer } = await served()
  const pathRules = [{ glob: 'note.*', effect: 'deny', reason: 'No notes.' }]
  expect((await developer.put('/api/policy/path-rules', { pathRules })).status).toBe(403)
  expect((await lead.put('/api/policy/path-rules', { pathRules })).status).toBe(200)
  expect((await developer.post('/approvals', note)).body.status).toBe('blocked')
  const { id, digest } = (await developer.post('/approvals', fix)).body
  expect((await lead.put('/api/incident', { enabled: true, reason: 'Outage' })).body.enabled).toBe(true)
  expect((await lead.post(`/api/cr/${id}/approve`, { digest })).status).toBe(409)
  expect((await viewer.get('/api/cr?status=pending&status=approved&limit=5')).body).toMatchObject([{ id }])

  const page = (await viewer.get('/api/audit?view=compact&limit=2')).body
  const next = (await viewer.get(`/api/audit?view=compact&before=${page.next}`)).body
  expect(page.events.map(({ action }) => action)).toEqual(['action.refused', 'incident.on'])
  expect(next.events.map(({ action }) => action)).not.toContain('change.status')
  expect(next.events[0].seq).toBeLessThan(page.events[1].seq)
  expect((await viewer.get('/api/runtime')).body).toMatchObject({
    datastore: { kind: 'sqlite' },
    queue: 'in-process',
    model: null,
  })
})

test('bad input gets a JSON error with its status', async () => {
  const { developer } = await served()
  const answers = await Promise.all([
    developer.post('/approvals', '{"title":'),
    developer.post('/approvals', '[]'),
    developer.post('/approvals', { title: 'No patch' }),
    developer.post('/approvals', { title: 'Prose', patch: 'please fix it' }),
    developer.post('/approvals', { title: 'Outside', patch: newFilePatch('../outside.txt') }),
    developer.get('/api/audit?limit=many'),
    developer.get('/api/cr/0123456789ab'),
    developer.get('/nowhere'),
    developer.post('/generate-plan', { task: 'x'.repeat(3 * 1024 * 1024) }),
  ])
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 400, 403, 400, 404, 404, 413])
  const causes = [
    'not JSON',
    'a JSON object',
    'patch: is missing',
    'No diff',
    'outside the project',
    'limit: must be a number',
    '0123456789ab',
    'GET /nowhere',
    'limit of 2 MB',
  ]
  expect(answers.map(({ body }) => body.error.message)).toEqual(
    causes.map((cause) => expect.stringContaining(cause)),
  )
})

test('an actor over the rate limit gets 429 and Retry-After, and others do not', async () => {
  const { developer, lead } = await served(undefined, 3)
  const answers = await Promise.all([1, 2, 3, 4].map(() => developer.get('/api/cr')))
  expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 200, 200, 429])
  expect(Number(answers.find(({ status }) => status === 429).headers.get('retry-after'))).toBeGreaterThan(0)
  expect((await lead.get('/api/cr')).status).toBe(200)
})

test('without a model there is no plan', async () => {
  const { status, body } = await (await served()).developer.post('/generate-plan', { task: 'Add a workflow' })
  expect([status, body.error.message]).toEqual([503, expect.stringContaining('needs a model')])
})

test("a plan comes with the gate's decision, whatever the model says of its risk", async () => {
  const { agent, viewer, server, events } = await served(
    await serviceWithModel(() => JSON.stringify(workflowPlan)),
  )
  const context = [
    { path: 'config.js', text: "const password = 'Tangerine-Kettle-9182'\nconst port = 8123\n" },
  ]
  expect((await viewer.post('/generate-plan', { task: 'Add CI' })).status).toBe(403)
  for (const [path, given] of [
    ['/generate-plan', context],
    ['/api/ai/plan', 'It listens on 8123.'],
  ]) {
    const { status, body } = await agent.post(path, { task: 'Add CI', context: given })
    expect([status, body.plan, body.decision.mode]).toEqual([200, workflowPlan, 'approval_required'])
    expect(promptOf(server.requests.at(-1))).toContain('8123')
  }
  expect(JSON.stringify(server.requests)).not.toContain('Tangerine')
  expect((await events({ actor: 'agent' })).map(({ action }) => action).slice(0, 3)).toEqual([
    'plan.requested',
    'model.called',
    'plan.made',
  ])
})
