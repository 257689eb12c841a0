import { join } from 'node:path'
import { expect, test } from 'vitest'
import { run, snapshot } from '../project/support.ts'
import { setVariable } from '../runners/project.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { commit, git, openTestService, patchOf } from '../support/service.ts'

/** A release of the package `pad`, as a tarball that needs no registry. */
function release(version: number, width: number): string {
  const folder = tempFolder({
    'package/package.json': JSON.stringify({ name: 'pad', version: `${version}.0.0` }),
    'package/index.js': `module.exports = (text) => text.padStart(${width})\n`,
  })
  run(folder, 'tar', ['czf', 'pad.tgz', 'package'])
  return join(folder, 'pad.tgz')
}

const manifest = (version: number) =>
  `${JSON.stringify({ scripts: { test: 'node --test' }, dependencies: { pad: `file:pad-${version}.tgz` } }, null, 2)}\n`

const files = {
  '.gitignore': 'node_modules\n',
  'package.json': manifest(1),
  'pad.test.js': `const { test } = require('node:test')
const assert = require('node:assert')
const pad = require('pad')
test('pads', () => assert.ok(pad('a').startsWith(' ')))
test('pads to three', () => assert.equal(pad('a'), '  a'))
`,
}

const npmInstall = (path: string) => run(path, 'npm', ['install', '--offline', '--no-audit', '--no-fund'])

/** Release 1 is installed and pads too little. Release 2 mends that, and release 3 does not pad. */
async function padded() {
  const service = await openTestService()
  const path = await service.project(files)
  for (const [version, width] of [2, 3, 0].entries())
    run(path, 'cp', [release(version + 1, width), `pad-${version + 1}.tgz`])
  npmInstall(path)
  const propose = (changed, call = service.call) =>
    call('change.propose', { path, patch: patchOf(files, changed) })
  const installs = async () => (await service.events({ action: 'project.installed' })).length
  return { ...service, path, propose, installs }
}

test('a bump is proved with the new release against the old, installed once and apart from the folder', async () => {
  const { path, propose, installs } = await padded()
  const before = snapshot(path)
  const mended = await propose({ 'package.json': manifest(2) })
  expect(mended.evidence.verdict).toMatchObject({
    proof: 'proven',
    fixed: [expect.stringContaining('pads to three')],
  })
  const broken = await propose({ 'package.json': manifest(3) })
  expect(broken.evidence.verdict).toMatchObject({
    proof: 'failing',
    regressed: [expect.stringMatching(/pads$/)],
  })
  expect(await installs()).toBe(3)
  const again = await propose({ 'package.json': manifest(2), 'notes.js': '// Why.\n' })
  expect([again.evidence.verdict.proof, await installs()]).toEqual(['proven', 3])
  const unrelated = await propose({ 'notes.js': '// Other.\n' })
  expect(unrelated.evidence.verdict.stillFailing).toHaveLength(1)
  expect(snapshot(path)).toEqual(before)
})

test('work in place uses the install that the folder has for the side that it matches', async () => {
  const { path, call, installs } = await padded()
  git(path, 'init', '-qb', 'main')
  commit(path)
  writeFiles(path, { 'package.json': manifest(2) })
  npmInstall(path)
  const change = await call('work.prove', { projectId: (await call('project.open', { path })).id })
  expect([change.evidence.verdict.proof, await installs()]).toEqual(['proven', 1])
})

test('it is untested, with the reason, when the install fails or an agent asks for it', async () => {
  const { propose, call, as, installs } = await padded()
  await call('actor.add', { id: 'agent', role: 'agent' })
  const asked = (await propose({ 'package.json': manifest(2) }, as('agent'))).evidence.verdict
  expect([asked.proof, asked.reasons, await installs()]).toEqual([
    'untested',
    [expect.stringContaining('takes a person')],
    0,
  ])
  const { proof, reasons } = (await propose({ 'package.json': manifest(9) })).evidence.verdict
  expect([proof, reasons]).toEqual(['untested', [expect.stringMatching(/install failed.*pad-9\.tgz/)]])
})

test("a proposed change's install gets registry credentials only once a person proves it", async () => {
  setVariable('NPM_TOKEN', 'for-the-registry')
  const { propose, call } = await padded()
  const needsToken = manifest(2).replace('"test"', '"postinstall": "printenv NPM_TOKEN > /dev/null", "test"')
  const { id, evidence } = await propose({ 'package.json': needsToken })
  expect(evidence.verdict).toMatchObject({
    proof: 'untested',
    reasons: [expect.stringContaining('none of your registry credentials')],
  })
  expect((await call('change.prove', { id })).proof).toBe('proven')
})
