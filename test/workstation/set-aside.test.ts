import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { sandboxStatus } from '../../src-main/sandbox/sandbox.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { promptOf } from '../support/model-server.ts'
import { openTestService, patchOf, serviceWithModel } from '../support/service.ts'

const testFile = (cases: Record<string, string>) =>
  `import assert from 'node:assert'
import fs from 'node:fs'
import { test } from 'node:test'
import * as lib from './lib.js'
${Object.entries(cases)
  .map(([name, body]) => `test('${name}', () => { ${body} })`)
  .join('\n')}
`

/** Healthy in its folder. A copy leaves out the ignored `.cache`, and nothing in the failure says so. */
const needsCache = {
  'package.json': maths['package.json'],
  '.gitignore': '.cache\n',
  '.cache/warm': '',
  'lib.js': `import fs from 'node:fs'
export function state() {
  const names = fs.readdirSync('.')
  if (names.includes('.cache')) return 'warm'
  return 'cold'
}
`,
  'lib.test.js': testFile({
    'is warm': "assert.equal(lib.state(), 'warm')",
    loads: "try { fs.writeFileSync('litter', '') } catch {}",
  }),
}

afterEach(() => void vi.unstubAllEnvs())

async function needsSandbox(skip: (condition: boolean, why: string) => void) {
  skip((await sandboxStatus()).kind === 'none', 'there is no sandbox here')
}

test('a test that passes in the folder is not repaired, proves nothing, and vouches for nothing', async ({
  skip,
}) => {
  await needsSandbox(skip)
  const { project, run, call } = await openTestService()
  const path = await project(needsCache)
  const before = readTree(path)
  const review = await run('run.review', { path })
  expect(review.changes).toEqual([])
  expect(review.notices.find(({ code }) => code === 'tests_set_aside').message).toContain(
    'lib.test.js > is warm',
  )

  const negated = { 'lib.js': needsCache['lib.js'].replace('if (', 'if (!') }
  const { evidence, status } = await call('change.propose', { path, patch: patchOf(needsCache, negated) })
  expect(evidence.verdict).toMatchObject({
    proof: 'untested',
    fixed: [],
    setAside: [{ test: 'lib.test.js > is warm', cause: 'copy' }],
  })
  expect(status).toBe('pending')
  expect(readTree(path)).toEqual(before)
})

test("the agent is told of the project's own failures alone, and their fix is proven", async ({ skip }) => {
  await needsSandbox(skip)
  const { project, run, call, server } = await serviceWithModel([])
  const files = { ...needsCache, ...maths }
  const path = await project(files)
  await run('run.review', { path })
  const sent = server.requests.map(promptOf).join()
  expect([sent.includes('FAILED adds'), sent.includes('FAILED is warm')]).toEqual([true, false])
  const { evidence } = await call('change.propose', {
    path,
    patch: patchOf(files, { 'maths.js': mathsWith(fixAdd) }),
  })
  expect(evidence.verdict).toMatchObject({ proof: 'proven', stillFailing: ['maths.test.js > halves'] })
})

test('what a failure lacked is named, if it is there for the user', async ({ skip }) => {
  await needsSandbox(skip)
  const home = tempFolder({ '.toolrc': '', 'notes/a': '' })
  const { project, run, call } = await openTestService()
  vi.stubEnv('HOME', home)
  vi.stubEnv('SHOP_REGION', 'north')
  const path = await project({
    ...needsCache,
    'lib.test.js': testFile({
      hidden: `fs.readFileSync('${home}/.toolrc')`,
      unwritable: `fs.writeFileSync('${home}/notes/b', '')`,
      withheld: "assert.ok(process.env.SHOP_REGION, 'SHOP_REGION is not set')",
      'left out': "fs.readFileSync('.cache/warm')",
      own: `fs.readFileSync('${home}/.absent')`,
    }),
  })
  const { settings } = await call('project.checks', { path })
  await call('project.setChecks', { path, settings: { ...settings, readablePaths: ['~/notes'] } })
  const { notices, testCheck } = await run('run.review', { path, fix: false })
  expect(notices.filter(({ code }) => code === 'tests_set_aside').map(({ message }) => message)).toEqual([
    expect.stringContaining(`hides ${join(home, '.toolrc')}`),
    expect.stringContaining(`from changing ${join(home, 'notes/b')}`),
    expect.stringContaining('not given the variable SHOP_REGION'),
    expect.stringContaining(`does not hold ${join(path, '.cache/warm')}`),
  ])
  expect(testCheck.failing).toEqual(['lib.test.js > own'])
})

test("a stale build in the folder does not excuse the source's failure", async () => {
  const { project, call } = await openTestService()
  const broken = mathsWith(breakWhole)
  const files = {
    'package.json': maths['package.json'].replace('"test"', '"build": "cp maths.js built.js", "test"'),
    '.gitignore': 'built.js\n',
    'maths.js': broken,
    'built.js': maths['maths.js'],
    'maths.test.js': maths['maths.test.js'].replace('./maths.js', './built.js'),
  }
  const patch = patchOf(files, { 'maths.js': maths['maths.js'] })
  const { evidence } = await call('change.propose', { path: await project(files), patch })
  expect(evidence.verdict).toMatchObject({ proof: 'proven', setAside: [] })
})

test('with no sandbox, repair still leaves alone a line that asks about the machine', async () => {
  vi.stubEnv('COUNTERSIGN_SANDBOX', 'off')
  const { project, run } = await openTestService()
  const path = await project(needsCache)
  const lib = `import { existsSync } from 'node:fs'
export function state() {
  const isWarm = existsSync('.cache')
  if (isWarm) return 'warm'
  return 'cold'
}
`
  writeFiles(path, { 'lib.js': lib })
  expect((await run('run.review', { path })).changes).toEqual([])
})
