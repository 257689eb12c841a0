import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { digestOf } from '../../src-main/core/revision.ts'
import { serverUrl } from '../../src-main/team/link.ts'
import { newFilePatch } from '../support/api.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { runSql, skipPostgres } from '../support/postgres.ts'
import { runCommand } from '../support/processes.ts'
import { openTestService, patchOf } from '../support/service.ts'
import { newDatabase, startTeam } from '../support/team-gate.ts'

const patiently = { timeout: 60_000 }

async function workstation(team, id: string, before?) {
  const opened = await openTestService()
  await before?.(opened)
  const actor = await opened.service.connect(
    { url: `${team.url}/api/`, token: `${team.tokens[id]}\n` },
    'cli',
    null,
  )
  const call = (name, input = {}) => opened.service.call(name, input, { actor, door: 'cli' })
  const project = async (files) =>
    (await call('project.trust', { path: tempFolder(files), trusted: true })).path
  return { ...opened, local: opened.call, call, project }
}

/** A team, and a developer's change to a new file that the lead has approved. */
async function approvedNote(commands: string[] = []) {
  const team = await startTeam()
  const developer = await workstation(team, 'developer')
  const path = await developer.project({ 'a.txt': 'a\n' })
  const { id, digest } = await developer.call('change.propose', {
    path,
    patch: newFilePatch('note.txt'),
    commands,
    verify: false,
  })
  await team.api('lead').call('change.approve', { id, digest })
  return {
    team,
    developer,
    path,
    id,
    apply: () => developer.call('change.apply', { changes: [{ id, digest }] }),
  }
}

/** Has `act` see each of the server's use cases, with the way to run it. */
function intercept({ service }, act) {
  const call = service.call.bind(service)
  vi.spyOn(service, 'call').mockImplementation((name, ...rest) => act(name, () => call(name, ...rest)))
}

test('a URL may come with or without /api', () => {
  const spellings = [
    'https://x.test/gate',
    ' https://x.test/gate/ ',
    'https://x.test/gate/api',
    'https://X.test/gate/api/',
  ]
  expect(new Set(spellings.map(serverUrl))).toEqual(new Set(['https://x.test/gate']))
  for (const bad of ['x.test:4780', 'ftp://x.test', 'https://me:secret@x.test'])
    expect(() => serverUrl(bad)).toThrow("not a server's URL")
})

describe.skipIf(skipPostgres)('a connected workstation', () => {
  test('proposes; a reviewer with no checkout hears of it, reads and approves; the first applies', async () => {
    const team = await startTeam()
    const [developer, lead] = [await workstation(team, 'developer'), await workstation(team, 'lead')]
    let awaiting = []
    const unsubscribe = lead.service.subscribe(
      () => void lead.call('change.list', { awaitingMe: true }).then((list) => (awaiting = list)),
    )
    const path = await developer.project(maths)
    const patch = patchOf(maths, { 'maths.js': mathsWith(fixAdd), 'auth.js': 'export {}\n' })
    const { id } = await developer.call('change.propose', { path, patch })
    await expect(developer.call('change.approve', { id })).rejects.toThrow('someone else')

    await vi.waitFor(
      () => expect(awaiting).toMatchObject([{ id, proof: 'proven', evidence: { reportedBy: 'developer' } }]),
      patiently,
    )
    unsubscribe()
    expect(await lead.call('change.diff', { id })).toContainEqual(
      expect.objectContaining({ after: mathsWith(fixAdd) }),
    )
    await lead.call('change.approve', { id })
    await developer.call('change.apply', { changes: [{ id }] })
    expect(readFileSync(join(path, 'maths.js'), 'utf8')).toBe(mathsWith(fixAdd))

    const out = join(tempFolder(), 'log.jsonl')
    const { fingerprint } = await lead.call('audit.export', { format: 'jsonl', out })
    expect(await lead.call('audit.verifyFile', { file: out, signer: fingerprint })).toMatchObject({
      intact: true,
    })
    expect(readFileSync(out, 'utf8')).toMatch(/project\.trusted[^]*check\.ran[^]*apply\.done/)
    expect(await lead.call('runtime.show')).toMatchObject({
      server: team.url,
      datastore: { kind: 'postgres' },
      identity: 'real',
    })
  })

  test('keeps its settings and its token to itself, and is nobody but the owner of that token', async () => {
    const team = await startTeam()
    const { call, local, service, home, close } = await workstation(team, 'developer')
    expect((await call('settings.set', { engines: { lint: false } })).engines.lint).toBe(false)
    await expect(call('token.create', { for: 'admin' })).rejects.toMatchObject({ code: 'forbidden' })
    await expect(local('actor.me')).rejects.toThrow('connected to')
    await expect(service.connect({ url: team.url, token: 'cs_wrong' }, 'cli', null)).rejects.toThrow(
      'unknown',
    )
    expect((await call('actor.me')).actor.id).toBe('developer')
    await close()
    expect(Object.values(readTree(home)).join('')).not.toContain(team.tokens.developer)
    await expect((await openTestService({ home })).call('actor.me')).rejects.toThrow('needs a token')
  })

  test('is held to the stricter of its own policy and the team’s', async () => {
    const team = await startTeam()
    const rules = (glob: string) => ({ pathRules: [{ glob, effect: 'deny', reason: 'Not here.' }] })
    await team.api('lead').call('policy.setPathRules', rules('theirs.txt'))
    const { call, project } = await workstation(team, 'developer', (alone) =>
      alone.call('policy.setPathRules', rules('ours.txt')),
    )
    const path = await project({ 'a.txt': 'a\n' })
    const propose = (file: string) =>
      call('change.propose', { path, patch: newFilePatch(file), verify: false })
    const sides = (local: string, server: string) => ({
      status: 'blocked',
      decision: { sides: { local: { mode: local }, server: { mode: server } } },
    })
    const ours = await propose('ours.txt')
    expect(ours).toMatchObject(sides('blocked', 'approval_required'))
    expect(await propose('theirs.txt')).toMatchObject(sides('approval_required', 'blocked'))

    const fromElsewhere = {
      title: 'From elsewhere',
      patch: newFilePatch('ours.txt'),
      project: ours.project.id,
      baseFiles: { 'a.txt': 'a\n' },
    }
    const { id, digest } = (await team.api('admin').post('/approvals', fromElsewhere)).body
    await team.api('lead').call('change.approve', { id, digest })
    await expect(call('change.apply', { changes: [{ id }], path })).rejects.toThrow(
      "This computer's own policy denies ours.txt",
    )
    expect(readTree(path)).toEqual({ 'a.txt': 'a\n' })
  })

  test('applies nothing while the server is away, and can still disconnect', async () => {
    const { team, developer, path, apply } = await approvedNote()
    await team.stop()
    await expect(apply()).rejects.toThrow(/can't be reached.*nothing is applied/)
    expect(readTree(path)).toEqual({ 'a.txt': 'a\n' })
    expect(await developer.call('project.recent')).toMatchObject([{ path }])
    await developer.service.disconnect('cli')
    await expect(apply()).rejects.toMatchObject({ code: 'unauthenticated' })
    expect(await developer.local('change.list')).toEqual([])
    expect((await developer.events()).map(({ summary }) => summary.split(' ')[0])).toEqual([
      'Connected',
      'Refused',
      'Disconnected',
    ])
  })

  test('says so when the server goes away after the files are written, and tells it later', async () => {
    const { team, developer, path, id, apply } = await approvedNote()
    intercept(team, async (name, run) => {
      const output = await run()
      if (name === 'gate.lease') void team.stop()
      return output
    })
    await expect(apply()).rejects.toThrow('The files were written')
    expect(existsSync(join(path, 'note.txt'))).toBe(true)
    await team.start()
    await vi.waitFor(
      async () => expect((await developer.call('change.show', { id })).status).toBe('applied'),
      patiently,
    )
  })

  test('claims nothing false when the server goes away once it has been told of the apply', async () => {
    const { team, apply } = await approvedNote()
    let told = false
    intercept(team, async (name, run) => {
      if (told) throw new Refusal('unavailable', 'The server is stopping.')
      told = name === 'gate.settle'
      return run()
    })
    expect((await apply()).changes).toMatchObject([{ status: 'applied' }])
  })

  test.each(['is lost', 'comes after it was given up'])('frees the change when the lease %s', async (how) => {
    const { team, developer, path, apply } = await approvedNote()
    const real = globalThis.fetch
    let late
    let cut = true
    const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url: string, init) => {
      if (!cut || !/gate\.(lease|settle)$/.test(url)) return real(url, init)
      if (url.endsWith('lease')) late = () => real(url, init)
      if (url.endsWith('lease') && how === 'is lost') await late()
      throw new TypeError('fetch failed', {
        cause: Object.assign(new Error('reset'), { code: 'ECONNRESET' }),
      })
    })
    onTestFinished(() => spy.mockRestore())
    await expect(apply()).rejects.toThrow('No file was written')
    cut = false
    await developer.call('change.list')
    await vi.waitFor(
      async () =>
        expect(await runSql(team.databaseUrl, 'select state from leases')).toMatchObject([
          { state: 'failed' },
        ]),
      patiently,
    )
    expect((await late()).status).toBe(409)
    await apply()
    expect(existsSync(join(path, 'note.txt'))).toBe(true)
  })

  test.each([
    [
      'has lost its database',
      () => Promise.reject(new Refusal('unavailable', 'No store.')),
      'is not working',
    ],
    ['has frozen', (thawed) => thawed, 'does not answer'],
  ])('is unreachable, and keeps its token, while the server %s', async (_name, fail, why) => {
    const team = await startTeam()
    const { service, call } = await workstation(team, 'developer')
    const thawed = Promise.withResolvers()
    let broken = true
    const signIn = team.service.signIn.bind(team.service)
    vi.spyOn(team.service, 'signIn').mockImplementation(async (given) => {
      if (broken) await fail(thawed.promise)
      return signIn(given)
    })
    const timeout = AbortSignal.timeout.bind(AbortSignal)
    const hurried = vi
      .spyOn(AbortSignal, 'timeout')
      .mockImplementation((ms) => timeout(broken && ms === 10_000 ? 200 : ms))
    onTestFinished(() => hurried.mockRestore())
    const reading = call('change.list').catch((error) => error)
    service.subscribe(() => {})
    expect(await reading).toMatchObject({ code: 'unavailable' })
    const server = async () => (await service.connection()).server
    await vi.waitFor(
      async () =>
        expect(await server()).toMatchObject({ state: 'unreachable', problem: expect.stringContaining(why) }),
      patiently,
    )
    broken = false
    thawed.resolve()
    await vi.waitFor(async () => expect((await server()).state).toBe('connected'), patiently)
  })

  test('gets no lease once the policy has moved, or in incident mode', async () => {
    const { team, path, apply } = await approvedNote()
    const meanwhile = [
      () => team.api('lead').call('incident.set', { enabled: true }),
      () => team.api('lead').call('policy.set', { text: 'maxFiles: 9' }),
    ]
    intercept(team, async (name, run) => {
      if (name === 'gate.lease') await meanwhile.pop()()
      return run()
    })
    await expect(apply()).rejects.toThrow('The policy became version 1')
    await expect(apply()).rejects.toThrow('Incident mode')
    expect(readTree(path)).toEqual({ 'a.txt': 'a\n' })
  })

  test('writes and runs only what the digest names, whatever the server sends', async () => {
    const { team, developer, path, id, apply } = await approvedNote(['echo approved'])
    let swap = {}
    intercept(team, async (name, run) => (swap[name] ? { ...(await run()), ...swap[name] } : run()))
    const edit = { path: 'note.txt', base: null, next: btoa('other\n'), baseMode: 0o644, mode: 0o644 }
    const outside = {
      edits: [{ ...edit, path: '../outside.txt', next: Buffer.from('other\n') }],
      commands: ['echo approved'],
      barePatch: null,
    }
    for (swap of [
      { 'change.show': { commands: ['echo other > ran.txt'] } },
      { 'change.revision': { edits: [edit] } },
    ])
      await expect(apply()).rejects.toThrow('does not match its digest')
    swap = {
      'change.revision': { edits: [{ ...edit, path: '../outside.txt' }] },
      'change.show': { digest: digestOf(outside) },
    }
    await expect(apply()).rejects.toThrow('has moved on')
    await expect(developer.call('change.prove', { id })).rejects.toThrow('".." part')
    expect(readTree(path)).toEqual({ 'a.txt': 'a\n' })
  })

  test('may approve a bare patch that it only picked up, but not one that it altered or that was sent back', async () => {
    const team = await startTeam()
    const { call, project } = await workstation(team, 'lead')
    const path = await project(maths)
    const bare = {
      title: 'Fix add',
      patch: patchOf(maths, { 'maths.js': mathsWith(fixAdd), 'auth.js': 'export {}\n' }),
    }
    const send = async (body) => (await team.api('agent').post('/approvals', body)).body.id
    const [id, altered] = [await send(bare), await send({ ...bare, title: 'Again' })]
    const projectId = (await call('project.open', { path })).id
    expect(await call('change.list', { projectId, orNoProject: true })).toHaveLength(2)

    expect(await call('change.prove', { id, path })).toMatchObject({
      bare: false,
      proof: 'proven',
      evidence: { reportedBy: 'lead' },
    })
    expect(await send(bare)).toBe(id)
    expect((await team.api('developer').call('change.show', { id })).refusals.approve).toContain(
      'someone else',
    )
    expect((await call('change.approve', { id })).status).toBe('approved')

    await call('change.propose', {
      path,
      patch: bare.patch.replace('export {}', 'export default 1'),
      revises: altered,
      verify: false,
    })
    const sentBack = await send({ ...bare, title: 'Sent back' })
    await team.api('admin').call('change.requestChanges', await call('change.show', { id: sentBack }))
    await call('change.propose', { path, patch: bare.patch, revises: sentBack, verify: false })
    for (const own of [altered, sentBack])
      await expect(call('change.approve', { id: own })).rejects.toThrow('someone else')
  })
})

test.skipIf(skipPostgres)(
  'only first-admin, serve and worker make tables in DATABASE_URL, and demo identity is off there',
  async () => {
    const env = { COUNTERSIGN_HOME: tempFolder(), DATABASE_URL: await newDatabase() }
    expect((await runCommand(['list', '--all'], env)).code).toBe(0)
    expect((await runCommand(['policy', 'show'], env)).stderr).toContain('holds no Countersign store')
    expect(await runSql(env.DATABASE_URL, "select * from pg_tables where schemaname = 'public'")).toEqual([])

    const token = (await runCommand(['first-admin', 'ops'], env)).stdout.trim()
    const [second, anonymous, added] = await Promise.all([
      runCommand(['first-admin', 'other'], env),
      runCommand(['token', 'create', '--for', 'ops'], env),
      runCommand(['actor', 'add', 'dev', '--role', 'developer'], { ...env, COUNTERSIGN_TOKEN: token }),
    ])
    expect([second.code, anonymous.code, added.code]).toEqual([1, 1, 0])
    expect(await runSql(env.DATABASE_URL, 'select id from actors order by id')).toEqual([
      { id: 'dev' },
      { id: 'ops' },
    ])
  },
)
