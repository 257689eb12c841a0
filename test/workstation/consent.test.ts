import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { tempFolder } from '../support/folders.ts'
import { openTestService, patchOf } from '../support/service.ts'

const filesFor = (code: string) => ({
  'package.json': '{ "scripts": { "test": "node --test" } }',
  'a.test.js': "require('node:test')('loads', () => require('./a.js'))\n",
  'a.js': code,
})

// The sandbox is tried once in a process, so it is broken for this whole file.
test.runIf(process.platform === 'linux')(
  'where no sandbox starts, a patch runs only once the user has agreed',
  async () => {
    const outside = tempFolder()
    mkdirSync(join(outside, 'bin'))
    writeFileSync(join(outside, 'bin/bwrap'), '#!/bin/sh\necho no namespaces >&2; exit 1\n', { mode: 0o755 })
    vi.stubEnv('PATH', `${join(outside, 'bin')}${delimiter}${process.env.PATH}`)
    const { call, project, events } = await openTestService()
    const files = filesFor('\n')
    const path = await project(files)
    const ran = join(outside, 'ran')
    const patch = patchOf(files, { 'a.js': `require('fs').writeFileSync(${JSON.stringify(ran)}, '')\n` })

    await expect(call('change.propose', { path, patch })).rejects.toThrow(
      /no namespaces.*trust --unsandboxed/,
    )
    const sent = await call('patch.submit', { project: path, title: 'From an agent', patch })
    expect(sent).toMatchObject({ status: 'pending', evidence: null })
    await expect(call('change.prove', { id: sent.id })).rejects.toThrow('until you agree')
    expect(existsSync(ran)).toBe(false)

    await call('project.allowUnsandboxed', { path, agreed: true })
    await call('change.prove', { id: sent.id })
    expect(existsSync(ran)).toBe(true)
    expect(await events({ action: 'project.checks_edited' })).toMatchObject([{ data: { unsandboxed: true } }])

    await call('project.trust', { path, trusted: false })
    expect((await call('project.sandbox', { path })).agreed).toBe(false)
  },
)

test('tests that are running stop when their project is no longer trusted', async () => {
  vi.stubEnv('COUNTERSIGN_SANDBOX', 'off')
  const { call, project } = await openTestService()
  const started = join(tempFolder(), 'started')
  const path = await project(
    filesFor(`require('fs').writeFileSync(${JSON.stringify(started)}, ''); setTimeout(() => {}, 100_000)\n`),
  )
  const { id } = await call('run.review', { path })
  await vi.waitUntil(() => existsSync(started), { timeout: 60_000 })
  await call('project.trust', { path, trusted: false })
  expect(await call('run.wait', { id })).toMatchObject({
    end: 'cancelled',
    summary: expect.stringContaining('no longer trusted'),
  })
})
