import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { newFilePatch } from '../../support/api.ts'
import { readTree, tempFolder, writeFiles } from '../../support/folders.ts'
import { breakWhole, fixAdd, maths, mathsWith } from '../../support/maths-project.ts'
import { skipPostgres } from '../../support/postgres.ts'
import { cleanEnvironment, programPath, runCommand } from '../../support/processes.ts'
import { openTestService, patchOf, repository } from '../../support/service.ts'
import { startTeam } from '../../support/team-gate.ts'

async function connect(cwd: string, env: Record<string, string>) {
  const client = new Client({ name: 'test', version: '1.0.0' })
  const noise = []
  client.onerror = (error) => noise.push(error)
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [programPath(), 'mcp'],
      cwd,
      env: cleanEnvironment(env),
    }),
    { timeout: 120_000 },
  )
  onTestFinished(async () => {
    await client.close()
    expect(noise).toEqual([])
  })
  async function use(name: string, given = {}) {
    const result = await client.callTool({ name, arguments: given }, undefined, { timeout: 120_000 })
    return result.isError ? { error: result.content[0].text } : JSON.parse(result.content[0].text)
  }
  return { client, use }
}

const patchWith = (swap) => patchOf(maths, { 'maths.js': mathsWith(swap) })

test('an agent proposes, reads why it failed, is sent back, revises and waits for the verdict', async () => {
  const { home, project, as, events } = await openTestService()
  const path = await project(maths)
  const { client, use } = await connect(path, { COUNTERSIGN_HOME: home })
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'prove_work',
    'propose_change',
    'revise_change',
    'get_change',
    'get_evidence',
    'list_changes',
    'wait_for_verdict',
  ])

  const { id, ...proposed } = await use('propose_change', {
    title: 'Fix the maths',
    patch: patchWith(breakWhole),
  })
  expect(proposed).toMatchObject({
    status: 'pending',
    proof: 'failing',
    tests: { regressed: [expect.stringContaining('truncates')], fixed: [], rewrites: [] },
  })
  expect((await use('get_evidence', { id })).evidence.checks[0].failedTests).toContainEqual(
    expect.objectContaining({ name: 'truncates' }),
  )
  expect((await use('wait_for_verdict', { id, waitSeconds: 0.1 })).status).toBe('pending')

  const verdict = use('wait_for_verdict', { id, waitSeconds: 100 })
  await as('lead')('change.requestChanges', { id, comment: 'It is add that is wrong.' })
  expect(await verdict).toMatchObject({
    status: 'changes_requested',
    comments: [{ actor: 'lead', text: 'It is add that is wrong.' }],
  })

  expect(await use('revise_change', { id, patch: patchWith(fixAdd) })).toMatchObject({
    id,
    title: 'Fix the maths',
    revision: 2,
    proof: 'proven',
    decision: { mode: 'warning' },
  })
  expect((await use('list_changes')).changes).toMatchObject([{ id, status: 'approved' }])
  expect((await use('propose_change', { title: 'Prose', patch: 'please fix it' })).error).toContain(
    'No diff was found',
  )
  expect(readTree(path)).toEqual(maths)
  expect(await events({ action: 'change.proposed' })).toMatchObject([{ role: 'agent', door: 'mcp' }])
})

test('work in the folder is proved with progress, and a client that gives up loses nothing', async () => {
  const { home, call, events } = await openTestService()
  const path = repository(maths)
  const { client, use } = await connect(path, { COUNTERSIGN_HOME: home })
  writeFiles(path, { 'maths.js': mathsWith(fixAdd) })
  expect((await use('prove_work')).error).toContain('countersign trust')
  await call('project.trust', { path, trusted: true })

  const givingUp = new AbortController()
  const onprogress = ({ message }) => message === 'Proving 1 changed file' && givingUp.abort('too slow')
  const options = { signal: givingUp.signal, onprogress, timeout: 120_000 }
  // A notification that was already on its way is noise to the client.
  const { onerror } = client
  client.onerror = undefined
  await expect(client.callTool({ name: 'prove_work', arguments: {} }, undefined, options)).rejects.toThrow(
    'too slow',
  )
  expect(await use('prove_work', { waitSeconds: 0 })).toMatchObject({ status: 'proving' })
  client.onerror = onerror
  const { id, ...proved } = await use('prove_work', { waitSeconds: 110 })
  expect(proved).toMatchObject({ proof: 'proven', revision: 1, files: [{ path: 'maths.js' }] })
  const withChange = (await events({ action: 'check.ran' })).filter(({ summary }) =>
    summary.endsWith('(with the change)'),
  )
  expect(withChange).toMatchObject([{ role: 'agent', door: 'mcp' }])
  await expect(call('change.commit', { id })).rejects.toThrow('Only an agent vouches')
})

test("it trusts no project by itself, and a person's token gives it no rights", async () => {
  const { home, call, project, events } = await openTestService()
  const others = await call('change.propose', {
    path: await project({ 'a.txt': 'a\n' }),
    patch: newFilePatch('b.txt'),
    verify: false,
  })
  const { token } = await call('token.create', { for: 'admin' })
  const { use } = await connect(tempFolder(maths), { COUNTERSIGN_HOME: home, COUNTERSIGN_TOKEN: token })
  expect(await use('propose_change', { title: 'Fix add', patch: patchWith(fixAdd) })).toMatchObject({
    bare: true,
    proof: 'untested',
  })
  expect((await use('get_change', { id: others.id })).error).toContain('No change of yours')
  expect(await events({ action: 'check.ran' })).toEqual([])
  expect(await events({ action: 'project.trusted' })).toHaveLength(1)
})

test.skipIf(skipPostgres)(
  "with a team's server it needs an agent's token, and stops when that is revoked",
  async () => {
    const { url, tokens, api } = await startTeam()
    const { home, project } = await openTestService()
    const env = { COUNTERSIGN_HOME: home, COUNTERSIGN_SERVER: `${url}/api` }
    const refused = await runCommand(['mcp'], { ...env, COUNTERSIGN_TOKEN: tokens.lead })
    expect(refused).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('only as an agent'),
    })

    const { use } = await connect(await project(maths), { ...env, COUNTERSIGN_TOKEN: tokens.agent })
    const { id } = await use('propose_change', { title: 'Fix add', patch: patchWith(fixAdd) })
    expect(await api('lead').call('change.show', { id })).toMatchObject({
      requester: 'agent',
      proof: 'proven',
      evidence: { reportedByAgent: true },
    })
    const issued = await api('admin').call('token.list')
    await api('admin').call('token.revoke', { id: issued.find((token) => token.for === 'agent').id })
    expect((await use('get_change', { id })).error).toContain('revoked')
  },
)
