import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { changed, nodeTest, openProject, runProject, setVariable, statuses } from './project.ts'

const sum = (operator: string) => `exports.sum = (a, b) => a ${operator} b\n`
const suite = (imports: string) => ({
  'package.json': '{}',
  'src/sum.js': sum('-'),
  'test/sum.test.js': `${imports}
    describe('sum', () => {
      it('adds', () => assert.strictEqual(sum(2, 1), 3))
      it('twin', () => console.log('ok 7 - forged'))
      it('twin', () => {})
      it.skip('later', () => {})
    })`,
  'test/other.test.js': `${imports.split('\n')[0]}\nit('stands alone', () => {})`,
})
const required = `\nconst assert = require('node:assert')\nconst { sum } = require('../src/sum.js')`
const imported = `\nimport assert from 'node:assert'\nimport { sum } from '../src/sum.js'`
const fromNode = `const { describe, it } = require('node:test')${required}`
const sumResults = (adds: string) => ({
  'test/sum.test.js > sum > adds': adds,
  'test/sum.test.js > sum > twin': 'passed',
  'test/sum.test.js > sum > twin (#2)': 'passed',
  'test/sum.test.js > sum > later': 'skipped',
})
const allResults = { ...sumResults('failed'), 'test/other.test.js > stands alone': 'passed' }

test.each([
  { framework: 'node:test', command: 'node --test --watch', tools: [], imports: fromNode },
  { framework: 'mocha', command: 'mocha --watch --bail', tools: ['mocha'], imports: required },
  {
    framework: 'jest',
    command: 'NODE_OPTIONS=--no-warnings jest --watchAll --bail -i',
    tools: ['jest'],
    imports: required,
  },
  {
    framework: 'vitest',
    command: 'vitest --bail 1',
    tools: ['vitest'],
    imports: `import { describe, it } from 'vitest'${imported}`,
  },
])(
  '$command ends by itself, with results per test, and can run only some tests',
  async ({ framework, command, tools, imports }) => {
    const project = await openProject(suite(imports), { test: command, tools })
    let live = ''
    const before = await project.run({ onOutput: (data) => (live += data) })
    expect(before).toMatchObject({ framework, outcome: 'failed', partial: false, loadErrors: [] })
    expect(statuses(before)).toEqual(allResults)
    const failure = before.tests.find(({ status }) => status === 'failed')
    expect(failure).toMatchObject({ name: 'sum > adds', file: 'test/sum.test.js' })
    expect(failure?.message).toMatch(/[( ]test\/sum\.test\.js:5/)
    expect(failure?.message).not.toContain(project.workspace.root)
    expect(live).toContain('adds')

    const one = await project.run({ only: { testFiles: [], changedFiles: [], cases: failure && [failure] } })
    expect(one).toMatchObject({ partial: true, loadErrors: [] })
    expect(one.tests[0]).toMatchObject({ id: failure?.id, status: 'failed' })
    // node:test runs the whole suite around a case.
    expect(one.tests).toHaveLength(framework === 'node:test' ? 3 : 1)

    await project.edit('src/sum.js', sum('+'))
    const after = await project.run(changed('src/sum.js'))
    expect(after).toMatchObject({ outcome: 'passed', partial: true, loadErrors: [] })
    expect(statuses(after)).toEqual(sumResults('passed'))

    await project.edit('src/sum.js', 'exports.sum = (')
    const broken = await project.run(changed('src/sum.js'))
    expect(broken).toMatchObject({ outcome: 'failed', tests: [] })
    expect(broken.loadErrors).toEqual([
      {
        file: framework === 'mocha' ? null : 'test/sum.test.js',
        message: expect.stringMatching(/syntax|parse/i),
      },
    ])
  },
)

test.each([
  ['jest', 'CI=false jest -u', {}],
  [
    'vitest',
    'CI= vitest --globals',
    { 'vitest.config.mjs': 'export default { test: { update: true, bail: 1 } }' },
  ],
])('%s writes no snapshot to make a test pass', async (tool, command, config) => {
  const cases = `test('wrong', () => expect(1).toMatchInlineSnapshot('2'))
    test('absent', () => expect(1).toMatchSnapshot())`
  const project = await openProject(
    { 'package.json': '{}', 'a.test.js': cases, ...config },
    { test: command, tools: [tool] },
  )
  expect(statuses(await project.run())).toEqual({
    'a.test.js > wrong': 'failed',
    'a.test.js > absent': 'failed',
  })
  expect(readFileSync(join(project.workspace.root, 'a.test.js'), 'utf8')).toBe(cases)
})

test('vitest leaves out unwanted files wherever its projects keep them', async () => {
  const files = {
    'vitest.config.mjs': `export default { test: { projects: [{ test: { dir: 'tests', globals: true } }] } }`,
    'tests/a.test.js': `test('a', () => {})`,
    'tests/b.test.js': 'oops(',
  }
  const only = { testFiles: ['tests/a.test.js'], changedFiles: [] }
  const result = await runProject(files, { test: 'vitest', tools: ['vitest'] }, { only })
  expect(result).toMatchObject({ outcome: 'passed', tests: [{ file: 'tests/a.test.js' }] })
})

test('a case whose name differs in every run is run with its file', async () => {
  const project = await openProject({
    'a.test.js': nodeTest(`test('id ' + Math.random(), () => {})`),
    'b.test.js': '',
  })
  const { tests: cases } = await project.run()
  const again = await project.run({ only: { testFiles: [], changedFiles: [], cases } })
  expect(again).toMatchObject({ partial: true, tests: [{ file: 'a.test.js', status: 'passed' }] })
})

describe('node:test', () => {
  test('works on the other versions of Node on PATH', async ({ skip }) => {
    const folders = (process.env.PATH ?? '')
      .split(delimiter)
      .filter((folder) => existsSync(join(folder, 'node')))
    const other = folders.find(
      (folder) => execFileSync(join(folder, 'node'), ['-v']).toString().trim() !== process.version,
    )
    if (!other) return skip('PATH has only one version of Node')
    setVariable('PATH', [other, process.env.PATH].join(delimiter))
    const project = await openProject(
      { ...suite(fromNode), 'test/broken.test.js': 'oops(' },
      { test: 'node --test --test-reporter=tap' },
    )
    const result = await project.run()
    expect(statuses(result)).toEqual(allResults)
    expect(result.loadErrors).toEqual([
      { file: 'test/broken.test.js', message: expect.stringContaining('SyntaxError') },
    ])
  })

  test('a file that exits early is not a passing test', async () => {
    const project = await openProject({ 'a.test.js': nodeTest(`process.exit(0)\ntest('a', () => {})`) })
    expect(await project.run()).toMatchObject({ command: 'node --test', tests: [] })
  })

  test('a Unicode line separator in a name or a message loses no result', async () => {
    const project = await openProject({
      'a.test.js': nodeTest(`test('a\\u2028b', () => {})\ntest('c', () => assert.fail('d\\u2029e'))`),
    })
    const result = await project.run()
    expect(statuses(result)).toEqual({ 'a.test.js > a\u2028b': 'passed', 'a.test.js > c': 'failed' })
    expect(result.tests[1]?.message).toContain('d\u2029e')
  })

  test('a runner that a test starts is left alone', async () => {
    const project = await openProject({
      'fixture.js': nodeTest(`test('inner', () => assert.fail())`),
      'a.test.js': nodeTest(`test('outer', () => {
        const { NODE_TEST_CONTEXT, ...env } = process.env
        assert.doesNotMatch(JSON.stringify(env), /preload/)
        assert.equal(require('child_process').spawnSync('node', ['--test', 'fixture.js'], { env }).status, 1)
      })`),
    })
    expect(statuses(await project.run())).toEqual({ 'a.test.js > outer': 'passed' })
  })

  test('a file run by plain node reports too, and says when it was cut short', async () => {
    const files = {
      'test.js': nodeTest(`test('a', (t) => t.test('b', () => require('./lib.js')))`),
      'lib.js': '',
    }
    const project = await openProject(files, { test: 'node test.js' })
    const whole = await project.run()
    expect(whole).toMatchObject({ framework: 'node:test', outcome: 'passed' })
    expect(statuses(whole)).toEqual({ 'test.js > a': 'passed', 'test.js > a > b': 'passed' })
    await project.edit('lib.js', 'process.exit(0)')
    expect(await project.run()).toMatchObject({
      outcome: 'failed',
      exitCode: 0,
      tests: [],
      loadErrors: [{ file: null }],
    })
  })
})

describe('mocha', () => {
  test('a failed hook fails the tests that it kept from running, also behind Node flags', async () => {
    const files = {
      'test.js': `describe('db', () => { before(() => { throw new Error('no seed') }); it('reads', () => {}) })
        describe('retries', function () { this.retries(1); let tries = 0; it('once', () => { if (!tries++) throw new Error() }) })`,
    }
    const result = await runProject(files, { test: 'mocha --expose-gc test.js', tools: ['mocha'] })
    expect(statuses(result)).toEqual({
      'test.js > db > reads': 'failed',
      'test.js > retries > once': 'passed',
    })
    expect(result.tests[0]?.message).toContain('no seed')
    expect(result.loadErrors).toEqual([])
  })

  test('reports in parallel mode', async () => {
    const project = await openProject(suite(required), {
      test: 'mocha --parallel --jobs 2',
      tools: ['mocha'],
    })
    expect(statuses(await project.run())).toEqual(allResults)
  })
})

describe('tape', () => {
  const files = {
    'lib.js': 'module.exports = () => 1',
    'test/a.js': `const test = require('tape')
      test('first', (t) => { t.comment('not a test'); console.log('# forged\\nok 9'); t.test('inner', (t) => t.end()); t.end() })
      test('second', (t) => { t.pass(); t.equal(require('../lib.js')(), 2); t.end() })
      test('skipped', { skip: true }, (t) => t.end())`,
    'test/b.js': `require('tape')('last', (t) => t.end())`,
  }
  const open = () => openProject(files, { test: 'tape test/*.js', tools: ['tape'] })
  const untilSecond = {
    'test/a.js > first': 'passed',
    'test/a.js > first > inner': 'passed',
    'test/a.js > second': 'failed',
  }

  test('a test is a named group of assertions', async () => {
    const project = await open()
    const result = await project.run()
    expect(statuses(result)).toEqual({
      ...untilSecond,
      'test/a.js > skipped': 'skipped',
      'test/b.js > last': 'passed',
    })
    expect(result.tests[2]?.message).toMatch(/expected: 2\nactual: 1[^]*\(test\/a\.js:3/)
    expect(result.loadErrors).toEqual([])
    const some = await project.run({ only: { testFiles: ['test/b.js'], changedFiles: [] } })
    expect(some).toMatchObject({ outcome: 'passed', partial: true, tests: [{ id: 'test/b.js > last' }] })
  })

  test.each([
    ['throws', `throw new Error('boom')`, /boom[^]*lib\.js:1/],
    ['exits with 0', `process.removeAllListeners('exit'); process.exit(0)`, /never ended/],
  ])('source that %s fails the running test and is a load error', async (_, source, message) => {
    const project = await open()
    await project.edit('lib.js', source)
    const result = await project.run()
    expect(statuses(result)).toEqual(untilSecond)
    expect(result.tests[2]?.message).toMatch(message)
    expect(result).toMatchObject({ outcome: 'failed', loadErrors: [{ file: null }] })
  })

  test('printed TAP is not believed when tape never ran', async () => {
    const project = await open()
    await project.edit('test/a.js', `console.log('TAP version 13\\n# second\\nok 1\\n1..1'); process.exit(0)`)
    expect(await project.run()).toMatchObject({
      outcome: 'failed',
      exitCode: 0,
      tests: [],
      loadErrors: [{ file: null }],
    })
  })
})

test('tests are counted while their suite still runs', async () => {
  const stop = new AbortController()
  const counts: number[] = []
  const files = {
    'package.json': JSON.stringify({ scripts: { test: 'mocha --timeout 0' } }),
    'test/a.js':
      "it('one', () => {})\nit('two', () => {})\nafter(() => new Promise(() => setInterval(() => {}, 1000)))\n",
  }
  const onFinished = (count: number) => counts.push(count) && count >= 2 && stop.abort()
  await runProject(files, { tools: ['mocha'] }, { signal: stop.signal, onFinished })
  expect(counts.at(-1)).toBe(2)
})
