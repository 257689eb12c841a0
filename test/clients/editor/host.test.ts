import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CancellationTokenSource } from 'vscode-jsonrpc/node'
import { sha256 } from '../../../src-main/core/bytes.ts'
import { openService } from '../../../src-main/host/service.ts'
import { readTree, tempFolder, writeFiles } from '../../support/folders.ts'
import { fixAdd, fixHalf, maths, mathsWith } from '../../support/maths-project.ts'
import { startModelServer } from '../../support/model-server.ts'
import { runCommand } from '../../support/processes.ts'
import { openTestService, repository } from '../../support/service.ts'
import { serve } from '../../support/team-gate.ts'
import { startHost } from './host.ts'

async function host(home = tempFolder(), env = {}) {
  const started = await startHost(home, env)
  onTestFinished(() => started.stop())
  return started
}

const refused = (kind: string, words: string) => ({ data: { kind }, message: expect.stringContaining(words) })

const framed = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`

test('it answers what was sent before stdin closed, with only frames on stdout and no store', async () => {
  const home = join(tempFolder(), 'home')
  const request = (id: number, method: string, params: object) =>
    framed(JSON.stringify({ jsonrpc: '2.0', id, method, params }))
  const input = [
    request(1, 'status', {}),
    request(2, 'initialize', { protocolVersion: 2 }),
    request(3, 'initialize', { protocolVersion: 0 }),
    framed('{"cut'),
    request(4, 'initialize', { protocolVersion: 1 }),
    'Content-Length: 99\r\n\r\n{',
  ].join('')
  const { code, stdout } = await runCommand(['host'], { COUNTERSIGN_HOME: home }, { input })

  const bodies = stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1)
  expect(bodies.map(framed).join('')).toBe(stdout)
  expect(Object.fromEntries(bodies.map((body) => [JSON.parse(body).id, JSON.parse(body)]))).toMatchObject({
    1: { error: { code: -32002 } },
    2: { error: refused('version_mismatch', 'Update Countersign.') },
    3: { error: refused('version_mismatch', 'Update the extension.') },
    null: { error: { code: -32700 } },
    4: { result: { protocolVersion: 1 } },
  })
  expect([code, existsSync(home)]).toEqual([0, false])
})

test('an editor reviews, reads, applies and undoes, and no unsaved file is written', async () => {
  const { ask, all, connection, stop } = await host()
  const real = tempFolder({
    ...maths,
    'maths.js': mathsWith(fixHalf),
    'same.js': 'export const f = (a) => a === NaN\n',
  })
  const folder = join(tempFolder(), 'link')
  symlinkSync(real, folder)
  await expect(connection.sendRequest('gate.submit', {})).rejects.toMatchObject({ code: -32601 })
  await expect(ask('project/open', { folder: '.' })).rejects.toMatchObject(refused('invalid', 'absolute'))
  expect(await ask('project/trust', { folder, trusted: true })).toMatchObject({ folder: real, trusted: true })

  const run = await ask('run/wait', await ask('run/review', { folder }))
  expect(run).toMatchObject({ end: 'done', risk: { preview: false } })
  const timeline = await ask('run/activity', run)
  await expect
    .poll(() => all('activity').map(({ activity }) => activity), { timeout: 60_000 })
    .toEqual(timeline)
  expect((await ask('run/report', run)).markdown).toMatch(/^# /)
  const finding = (await ask('finding/list', { folder })).find(({ path }) => path === 'same.js')!
  await ask('finding/dismiss', { folder, id: finding.id, reason: 'On purpose' })
  expect(await ask('finding/list', { folder })).not.toContainEqual(finding)

  const { changes } = await ask('change/ready', { folder })
  const fix = changes.find(({ files }) => files[0]?.path === 'maths.js')!
  expect(fix).toMatchObject({ verdict: { proof: 'proven' }, refusals: { apply: null } })
  expect(fix.risk.why.map(({ label }) => label)).toContain('Guardrails')
  expect(await ask('change/files', fix)).toMatchObject([
    { before: mathsWith(fixHalf), after: mathsWith(fixHalf, fixAdd) },
  ])

  const unsaved = [join(folder, 'maths.js')]
  const before = readTree(real)
  const whileUnsaved = refused('conflict', 'unsaved edits in maths.js')
  await expect(ask('change/apply', { folder, changes: [fix], unsaved })).rejects.toMatchObject(whileUnsaved)
  expect(readTree(real)).toEqual(before)
  await ask('change/apply', { folder, changes: [fix], unsaved: [join(folder, 'new/maths.js')] })
  await expect(ask('change/undo', { id: fix.id, unsaved })).rejects.toMatchObject(whileUnsaved)
  expect(readTree(real)['maths.js']).toBe(mathsWith(fixHalf, fixAdd))
  expect(await ask('change/undo', fix)).toMatchObject({ changes: [{ status: 'undone' }] })
  expect(readTree(real)).toEqual(before)

  expect(await ask('shutdown')).toBeNull()
  await expect(ask('status')).rejects.toMatchObject(refused('unavailable', 'shut down'))
  await connection.sendNotification('exit')
  expect(await stop()).toBe(0)
})

test('a proof comes with marks for the text that was proved, and roles and incident mode say why not', async () => {
  const { home, call, events } = await openTestService()
  const { ask, connection } = await host(home)
  const folder = repository({ ...maths, 'maths.js': mathsWith(fixHalf) })
  const text = `${mathsWith(fixHalf, fixAdd)}export function twice(n) {\n  return n * 2\n}\n`
  writeFiles(folder, { 'maths.js': `\uFEFF${text.replaceAll('\n', '\r\n')}` })
  await ask('project/trust', { folder, trusted: true })

  const cancel = new CancellationTokenSource()
  const cancelled = connection.sendRequest('work/prove', { folder }, cancel.token)
  cancel.cancel()
  await expect(cancelled).rejects.toMatchObject({ code: -32800, data: { kind: 'cancelled' } })

  const { change, notes } = await ask('work/prove', {
    folder,
    unsaved: [join(folder, 'maths.test.js'), home],
  })
  expect(notes).toEqual([expect.stringContaining('unsaved edits of 1 file: maths.test.js')])
  expect(change.verdict).toMatchObject({ headline: 'Proven, 2 lines not run', tone: 'warning' })
  expect(change.verdict.rows).toContainEqual(
    expect.objectContaining({ label: 'Not run', path: 'maths.js', line: 8 }),
  )
  const [file] = await ask('change/marks', change)
  expect(file).toMatchObject({ path: 'maths.js', textDigest: sha256(text) })
  expect(file!.marks.filter(({ kind }) => kind === 'not-run')).toMatchObject([{ line: 8 }, { line: 9 }])
  expect(await ask('work/latest', { folder })).toEqual(change)
  expect(await ask('change/ready', { folder })).toEqual({ changes: [], notes: [] })
  expect(await events({ action: 'change.proposed' })).toMatchObject([{ door: 'editor' }])

  expect((await ask('actor/switch', { id: 'viewer' })).refusals.run).toContain('Viewer')
  const { refusals } = await ask('change/show', change)
  await expect(ask('change/reject', change)).rejects.toMatchObject(refused('forbidden', refusals.reject!))
  await call('incident.set', { enabled: true, reason: 'Checkout is down' })
  expect(await ask('actor/switch', { id: 'lead' })).toMatchObject({
    incident: expect.stringContaining('Checkout is down'),
    refusals: { apply: expect.stringContaining('Checkout is down'), export: null },
  })
})

test("a key goes only to its origin and is never stored, and so does a team's token", async () => {
  const [own, other] = await Promise.all([startModelServer([]), startModelServer([])])
  for (const server of [own, other]) onTestFinished(() => server.close())
  const home = tempFolder()
  const { ask } = await host(home)
  const key = 'key-of-the-editor'
  const modelKeys = { [new URL(own.baseUrl).origin]: key }
  for (const { baseUrl, model } of [own, other]) {
    await ask('configure', { model: { baseUrl, model }, modelKeys })
    expect((await ask('status')).model).toEqual({ baseUrl, model, hasKey: baseUrl === own.baseUrl })
    expect(await ask('model/list', { baseUrl })).toEqual([model])
  }
  expect(own.headers.at(-1)?.authorization).toBe(`Bearer ${key}`)
  expect(JSON.stringify(other.headers)).not.toContain(key)
  await ask('configure')
  expect((await ask('status')).model).toBeNull()

  const server = await openService({ home: tempFolder(), serving: true })
  onTestFinished(() => server.close())
  const caller = { actor: await server.signIn({}), door: 'cli' } as const
  const { token } = await server.call('token.create', { for: 'lead' }, caller)
  const { url } = await serve(server)
  const second = await host(home)
  await second.ask('status')
  expect(await ask('team/connect', { url, token })).toMatchObject({ actor: { id: 'lead' }, team: { url } })
  await second.ask('configure', { teamTokens: { [other.baseUrl]: token } })
  expect(await second.ask('status')).toMatchObject({ actor: null, team: { url, needsToken: true } })
  await second.ask('configure', { teamTokens: { [url]: token } })
  expect(await second.ask('status')).toMatchObject({ actor: { id: 'lead' }, team: { connected: true } })
  await ask('team/disconnect')
  expect(await second.ask('status')).toMatchObject({ actor: { id: 'admin' }, team: null })

  const files = Object.keys(readTree(home))
  const leaks = files.filter((file) =>
    [key, token].some((secret) => readFileSync(join(home, file)).includes(secret)),
  )
  expect([files.includes('store.db'), leaks]).toEqual([true, []])
})
