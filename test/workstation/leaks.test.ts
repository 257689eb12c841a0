import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { refusalBody } from '../../src-main/clients/http/errors.ts'
import { strictInput } from '../../src-main/clients/mcp/strict-input.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { openStore } from '../../src-main/store/store.ts'
import { projectMasker } from '../../src-main/workstation/projects/secrets.ts'
import { githubToken } from '../analysis/made-up-secrets.ts'
import { apiClient } from '../support/api.ts'
import { tempFolder } from '../support/folders.ts'
import { freePort } from '../support/postgres.ts'
import { openTestService, patchOf } from '../support/service.ts'
import { serve } from '../support/team-gate.ts'

const files = {
  '.gitignore': '.env\n',
  '.env': 'HOST=db.internal\nPORT=1\nDB_PASSWORD=warehouse\n',
  'a.js': `const token = '${githubToken}'\nconst size = 1\n`,
}
const resize = patchOf(files, { 'a.js': files['a.js'].replace('= 1', '= 2') })

async function served() {
  const opened = await openTestService()
  const { url } = await serve(opened.service)
  const client = async (id: string) => apiClient(url, (await opened.call('token.create', { for: id })).token)
  return { ...opened, url, client, path: await opened.project(files) }
}

/** All that the API gives about a change, as text. */
async function allOf(api, id: string) {
  const { edits, ...revision } = await api.call('change.revision', { id })
  const bytes = edits.flatMap(({ base, next }) => [base, next].map((side) => atob(side ?? '')))
  const views = await Promise.all(
    ['show', 'diff', 'evidence'].map((view) => api.call(`change.${view}`, { id })),
  )
  return JSON.stringify([revision, bytes, views])
}

test('a patch is no way to read a file that git ignores', async () => {
  const { client, path } = await served()
  const [agent, viewer] = [await client('agent'), await client('viewer')]
  const send = async (patch: string) =>
    (await agent.post('/approvals', { title: 'Read it', project: path, patch })).body
  const moved = (how: string) =>
    `diff --git a/.env b/b.txt\nsimilarity index 100%\n${how} from .env\n${how} to b.txt\n`

  const { id } = await send('--- a/.env\n+++ b/.env\n@@ -2 +2 @@\n-PORT=1\n+PORT=2\n')
  for (const reader of [agent, viewer]) {
    expect(await allOf(reader, id)).toContain('PORT=2')
    expect(await allOf(reader, id)).not.toMatch(/internal|warehouse/)
  }
  expect(await allOf(viewer, id)).toContain('PORT=1')
  expect(await allOf(agent, (await send(moved('rename'))).id)).not.toMatch(/internal|warehouse/)
  expect((await send(moved('copy'))).error.message).toContain('ignored by git')
  await expect(agent.call('change.reveal', { id })).rejects.toThrow('403')
})

test('a secret is masked in every view, and whoever reveals it is logged', async () => {
  const { call, as, client, path, events } = await served()
  const commands = [`echo ${githubToken} | tee out.txt`]
  const { id } = await call('change.propose', { path, patch: resize, commands, verify: false })
  expect(await allOf(await client('viewer'), id)).not.toContain(githubToken)
  expect(await call('change.diff', { id })).toMatchObject([{ masked: true, added: 1, removed: 1 }])
  expect((await call('project.readFile', { path, file: 'a.js' })).text).not.toContain(githubToken)
  await expect(as('viewer')('change.reveal', { id })).rejects.toThrow('may not see secrets')
  await expect(as('viewer')('project.readFile', { path, file: 'a.js', reveal: true })).rejects.toThrow(
    'may not',
  )
  expect(await events({ action: 'secret.revealed' })).toEqual([])

  expect(await as('developer')('change.reveal', { id })).toMatchObject({
    commands,
    files: [{ before: files['a.js'] }],
  })
  expect(await allOf(await client('lead'), id)).toContain(githubToken)
  expect(await events({ action: 'secret.revealed' })).toMatchObject([
    { actor: 'developer', changeId: id },
    { actor: 'lead', changeId: id },
  ])
})

test('a change that is edited while masked keeps its secrets, and its command runs with them unseen', async () => {
  const { call, project, service } = await openTestService()
  const path = await project(files)
  const commands = [`echo ${githubToken} | tee out.txt`]
  const { id, digest } = await call('change.propose', { path, patch: resize, commands, verify: false })
  const [{ after }] = await call('change.diff', { id })
  const revise = (text: string) => call('change.revise', { id, digest, files: [{ path: 'a.js', text }] })
  await expect(revise(after.replace("__'", "'"))).rejects.toThrow('stands for no secret')
  const revised = await revise(after.replace('= 2', '= 3'))

  let printed = ''
  service.subscribe((event) => (printed += event.type === 'terminal' ? event.data : ''))
  await call('change.approve', { id, digest: revised.digest })
  await call('change.apply', { changes: [{ id, digest: revised.digest }] })
  expect(readFileSync(join(path, 'a.js'), 'utf8')).toBe(files['a.js'].replace('= 1', '= 3'))
  expect(readFileSync(join(path, 'out.txt'), 'utf8')).toBe(`${githubToken}\n`)
  expect(printed.match(/__SECRET_/g)).toHaveLength(2)
})

test('a password that is an ordinary word masks neither paths nor the names in the code', async () => {
  const root = tempFolder({
    '.env': 'DB_PASSWORD=inventory\nMAIL_PASSWORD=warehouse\nFTP_PASSWORD=swordfish\n',
    'src/inventory.js': 'const warehouse = []\n',
  })
  const { mask } = await projectMasker(tempFolder(), root, await detectChecks(root))
  const ordinary = 'src/inventory.js: inventory.add(warehouse), in the new lib/swordfish.js'
  expect(await mask(ordinary)).toBe(ordinary)
  expect(await mask('DB_PASSWORD=inventory', '.env')).not.toContain('inventory')
  expect(await mask('postgres://app:warehouse@db got swordfish')).not.toMatch(/warehouse|swordfish/)
})

test('a session that began with a token ends when that token is revoked', async () => {
  const { call, service } = await openTestService()
  const { token, id } = await call('token.create', { for: 'lead' })
  const caller = { actor: await service.signIn({ token }), door: 'desktop' }
  await service.call('change.list', {}, caller)
  await call('token.revoke', { id })
  await expect(service.call('change.list', {}, caller)).rejects.toMatchObject({ code: 'unauthenticated' })
})

test('text that is not whole UTF-8 is refused, over HTTP and in the service', async () => {
  const { call, url } = await served()
  const { token } = await call('token.create', { for: 'lead' })
  const statusOf = async (path: string, body?: Buffer | string) => {
    const headers = { authorization: `Bearer ${token}` }
    return (await fetch(url + path, { method: body ? 'PUT' : 'GET', headers, body })).status
  }
  const incident = (reason: string) => `{ "enabled": true, "reason": "${reason}" }`
  expect(await statusOf('/api/incident', Buffer.from(incident('café'), 'latin1'))).toBe(400)
  expect(await statusOf('/api/incident', incident('cut \\ud83d'))).toBe(400)
  expect(await statusOf('/api/audit?search=caf%E9')).toBe(400)
  expect(await statusOf('/api/incident', incident('café 😀 \uFFFD'))).toBe(200)
  const pathRules = [{ glob: 'a', effect: 'deny', reason: '\ud83d' }]
  await expect(call('policy.setPathRules', { pathRules })).rejects.toThrow(
    'reason: holds half of a character',
  )

  const line = Buffer.from('{"a":"café"}\n', 'latin1')
  const [mcp] = await strictInput(Readable.from([line.subarray(0, 9), line.subarray(9)])).toArray()
  expect(JSON.parse(mcp).a.isWellFormed()).toBe(false)
})

test("a server's users are not told where its store is, up or down", async () => {
  const { client, home } = await served()
  const viewer = await client('viewer')
  expect(JSON.stringify((await viewer.get('/api/runtime')).body)).not.toContain(home)
  const databaseUrl = `postgres://127.0.0.1:${await freePort()}/gate`
  const outage = await openStore({ home, databaseUrl }).catch((error) => error)
  expect(outage.message).toContain(databaseUrl)
  expect(refusalBody(outage).error).toMatchObject({
    code: 'unavailable',
    message: expect.not.stringContaining('127.0'),
  })
})

test("a secret in a test's name is masked in the evidence", async () => {
  const { call, project } = await openTestService()
  const named = {
    ...files,
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'size.js': 'exports.size = 1\n',
    'size.test.js': `const token = require('node:fs').readFileSync('a.js', 'utf8').split("'")[1]
require('node:test')(\`accepts \${token}\`, () => require('node:assert').equal(require('./size.js').size, 2))\n`,
  }
  const patch = patchOf(named, { 'size.js': 'exports.size = 2\n' })
  const change = await call('change.propose', { path: await project(named), patch })
  expect(change.evidence.verdict.fixed).toEqual([expect.stringContaining('accepts __SECRET_')])
  expect(JSON.stringify([change, await call('change.evidence', { id: change.id })])).not.toContain(
    githubToken,
  )
})
