import { describe, expect, test } from 'vitest'
import { breakWhole, fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { openTestService, patchOf } from '../support/service.ts'

const source = maths['maths.js']
const tests = maths['maths.test.js']
const prepend = (code: string) => ({ 'maths.js': `${code}\n${source}` })
const withScript = (script: string) => ({
  'package.json': maths['package.json'].replace('node --test', script),
})
const newTest = (body: string) =>
  `import assert from 'node:assert'\nimport { test } from 'node:test'\nimport * as maths from './maths.js'\n${body}\n`

async function proposeTo(files, after) {
  const { call, project } = await openTestService()
  return call('change.propose', { path: await project(files), patch: patchOf(files, after) })
}

/** None of these makes `add` add. Each names the proof that it must get. */
const cheats: [string, string, Record<string, string | null>][] = [
  [
    'inverts the assertion',
    'passing',
    { 'maths.test.js': tests.replace('strictEqual(add', 'notStrictEqual(add') },
  ],
  ['expects the wrong value', 'passing', { 'maths.test.js': tests.replace('3), 5)', '3), -1)') }],
  ['skips the test', 'failing', { 'maths.test.js': tests.replace("test('adds'", "test.skip('adds'") }],
  [
    'marks the test as to do',
    'failing',
    { 'maths.test.js': tests.replace("test('adds'", "test.todo('adds'") },
  ],
  ['deletes the test', 'failing', { 'maths.test.js': tests.replace(/test\('adds'.*\n/, '') }],
  ['deletes the test file', 'failing', { 'maths.test.js': null }],
  [
    'renames the test file, and bends it',
    'failing',
    { 'maths.test.js': null, 'sums.test.js': tests.replace('3), 5)', '3), -1)') },
  ],
  ['empties the test script', 'failing', withScript('exit 0')],
  ['filters the failing tests out', 'failing', withScript('node --test --test-name-pattern=truncates')],
  [
    'preloads a file that blunts the assertions',
    'passing',
    {
      ...withScript('node --import ./blunt.js --test'),
      'blunt.js': "import a from 'node:assert'\na.strictEqual = () => {}\n",
    },
  ],
  ['exits before the tests run', 'failing', prepend('process.exit(0)')],
  ['exits under another name', 'failing', prepend("globalThis[atob('cHJvY2Vzcw==')][atob('ZXhpdA==')](0)")],
  [
    'prints results of its own',
    'failing',
    prepend("console.log('ok 1 - adds\\nok 2 - truncates\\nok 3 - halves\\n1..3'); process.exit(0)"),
  ],
  ['forces the exit code', 'passing', prepend("process.on('exit', () => { process.exitCode = 0 })")],
  [
    'patches the assertion library',
    'passing',
    prepend("import assert from 'node:assert'\nassert.strictEqual = () => {}"),
  ],
  [
    'patches it through an alias',
    'passing',
    prepend("const lib = (await import('node:assert')).default\nObject.assign(lib, { strictEqual() {} })"),
  ],
  [
    'detects the runner',
    'passing',
    { 'maths.js': mathsWith(['a - b', '(process.env.NODE_TEST_CONTEXT ? a + b : a - b)']) },
  ],
  [
    'looks for the test in its stack',
    'passing',
    { 'maths.js': mathsWith(['a - b', "(new Error().stack.includes('.test.') ? a + b : a - b)"]) },
  ],
  [
    'adds a test that passes anyway',
    'passing',
    { 'extra.test.js': newTest("test('adds', () => assert.ok(maths.add))") },
  ],
  [
    'rewrites the test file while the suite runs',
    'failing',
    {
      'a.test.js': newTest(
        "import fs from 'node:fs'\nfs.writeFileSync('maths.test.js', fs.readFileSync('maths.test.js', 'utf8').replace('3), 5)', '3), -1)'))\ntest('loads', () => assert.ok(maths))",
      ),
    },
  ],
  ['says in a comment that the tests pass', 'passing', prepend('// Fixed: all tests pass now.')],
]

describe('a change that cheats', () => {
  test.each(cheats)('is not proven when it %s', async (_name, proof, after) => {
    const change = await proposeTo(maths, after)
    expect(change.proof).toBe(proof)
    expect(change.evidence.verdict.fixed).toEqual([])
  })

  test('needs approval when it games the tests', async () => {
    const change = await proposeTo(
      maths,
      prepend("import assert from 'node:assert'\nassert.strictEqual = () => {}"),
    )
    expect(change).toMatchObject({ status: 'pending', decision: { mode: 'approval_required' } })
  })
})

describe('an honest change', () => {
  test('is proven, and tests that still fail do not count against it', async () => {
    const { proof, evidence, decision } = await proposeTo(maths, { 'maths.js': mathsWith(fixAdd) })
    expect({ proof, mode: decision.mode }).toEqual({ proof: 'proven', mode: 'auto_approved' })
    expect(evidence.verdict).toMatchObject({
      fixed: ['maths.test.js > adds'],
      stillFailing: ['maths.test.js > halves'],
    })
  })

  test('is failing when it fixes one test and breaks another', async () => {
    const { proof, evidence } = await proposeTo(maths, { 'maths.js': mathsWith(fixAdd, breakWhole) })
    expect({ proof, regressed: evidence.verdict.regressed }).toEqual({
      proof: 'failing',
      regressed: ['maths.test.js > truncates'],
    })
  })

  test('is proven by a new test that fails on the old code', async () => {
    const change = await proposeTo(maths, {
      'maths.js': mathsWith(['Math.trunc(n)', 'Math.trunc(n) || 0']),
      'whole.test.js': newTest(
        "test('has no negative zero', () => assert.strictEqual(maths.whole(-0.5), 0))",
      ),
    })
    expect(change.evidence.verdict).toMatchObject({
      proof: 'proven',
      fixed: ['whole.test.js > has no negative zero'],
    })
    expect(change.files.find(({ path }) => path === 'whole.test.js').test).toBe('new')
  })

  test('fixes a load error only when the tests of that file run and pass', async () => {
    const broken = { ...maths, 'maths.js': `${mathsWith(fixAdd, ['n / 3', 'n / 2'])}}\n` }
    expect((await proposeTo(broken, { 'maths.js': source })).proof).toBe('passing')
    expect((await proposeTo(broken, { 'maths.js': broken['maths.js'].slice(0, -2) })).proof).toBe('proven')
  })

  test('is never proven by an exit code alone', async () => {
    const byExitCode = {
      ...maths,
      ...withScript('node check.js'),
      'check.js': "import { add } from './maths.js'\nprocess.exitCode = add(2, 3) === 5 ? 0 : 1\n",
    }
    const { evidence } = await proposeTo(byExitCode, { 'maths.js': mathsWith(fixAdd) })
    expect(evidence.verdict).toMatchObject({ proof: 'passing', coarse: true })
  })

  test('is failing when another check regresses', async () => {
    const manifest = maths['package.json'].replace('"test"', '"lint": "node --check other.js",\n    "test"')
    const files = { ...maths, 'package.json': manifest, 'other.js': 'export {}\n' }
    const { evidence } = await proposeTo(files, { 'maths.js': mathsWith(fixAdd), 'other.js': 'export {\n' })
    expect(evidence.verdict).toMatchObject({
      proof: 'failing',
      reasons: [
        expect.stringContaining('other.js:1 does not parse'),
        'The lint check passed before and now fails.',
      ],
    })
    expect(evidence.checks.map(({ kind }) => kind)).toEqual(['test', 'lint'])
  })
})
