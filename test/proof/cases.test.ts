import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { appFile } from '../../src-main/platform/app-files.ts'
import { counts, fixWords, projectWith, shouts, sourceWith, testFile, text, verdictOn } from './proposals.ts'

const withTests = (...cases: string[]) => ({ 'text.test.js': testFile(...cases) })
const empty = "test('counts none', () => assert.equal(text.words(''), 0))"
const exclaims = sourceWith('toUpperCase()', "toUpperCase() + '!'")
const withSource = (code: string) => ({ 'text.js': `${text['text.js']}${code}\n` })

describe('an added test', () => {
  test('in an old file proves a fix, and costs nothing', async () => {
    const { propose } = await projectWith(text)
    const bare = await propose(fixWords)
    const tested = await propose({ ...fixWords, ...withTests(shouts, counts, empty) })
    const id = 'text.test.js > counts none'
    expect(tested).toMatchObject({
      proof: 'proven',
      added: [id],
      fixed: [id],
      rewritten: [],
      mode: 'auto_approved',
    })
    expect(tested.score).toBeLessThan(bare.score)
  })

  test('may be an old case that gained an assertion', async () => {
    const grown = counts.replace('\n})', "\n  assert.equal(text.words(''), 0)\n})")
    expect(await verdictOn(text, { ...fixWords, ...withTests(shouts, grown) })).toMatchObject({
      proof: 'proven',
      added: ['text.test.js > counts words'],
      mode: 'auto_approved',
    })
  })

  test('that fails makes the change fail, even beside an old failure', async () => {
    const red = "test('red', () => assert.fail())"
    const verdict = await verdictOn({ ...text, ...withTests(red) }, withTests(red, empty))
    expect(verdict).toMatchObject({
      proof: 'failing',
      reasons: ['1 new test fails: text.test.js > counts none.'],
    })
  })

  test('of something new is proof only if it catches a mutant', async () => {
    const { propose } = await projectWith(text)
    const feature = withSource('export const isLong = (line) => line.length > 3')
    const checking = (body: string) =>
      propose({ ...feature, ...withTests(shouts, counts, `test('long', () => { ${body} })`) })
    expect(await checking("assert.equal(text.isLong('abcd'), true)")).toMatchObject({ proof: 'proven' })
    expect(await checking("text.isLong('abcd')")).toMatchObject({
      proof: 'passing',
      fixed: [],
      added: ['text.test.js > long'],
    })
    const onlyImported = {
      'todo.js': "export function charge() {\n  throw new Error('todo')\n}\n",
      'todo.test.js': testFile("import './todo.js'", "test('loads', () => {})"),
    }
    expect(await propose(onlyImported)).toMatchObject({ proof: 'passing', fixed: [] })
  })

  test('is proof when only the type check fails it on the old code', async () => {
    const typed = {
      'package.json': JSON.stringify({
        type: 'module',
        scripts: { test: 'vitest run', typecheck: 'node node_modules/typescript/bin/tsc' },
      }),
      'tsconfig.json': JSON.stringify({
        compilerOptions: { noEmit: true, strict: true, types: [], allowImportingTsExtensions: true },
      }),
      'vitest.config.js': 'export default { test: { globals: true } }\n',
      'same.ts': 'export const same = (value: unknown): unknown => value\n',
      'same.test.ts':
        "import { same } from './same.ts'\ndeclare function test(title: string, body: () => void): void\n\ntest('runs', () => void same(1))\n",
    }
    const after = {
      'same.ts': 'export const same = <T>(value: T): T => value\n',
      'same.test.ts': `${typed['same.test.ts']}test('keeps the type', () => {\n  const one: number = same(1)\n  void one\n})\n`,
    }
    const { path, propose } = await projectWith(typed, ['vitest'])
    symlinkSync(appFile('node_modules/typescript'), join(path, 'node_modules/typescript'))
    expect(await propose(after)).toMatchObject({ proof: 'proven', fixed: ['same.test.ts > keeps the type'] })
  })
})

describe('a rewritten test', () => {
  test('is named with its diff, is no proof, and needs one approval', async () => {
    expect(
      await verdictOn(text, { ...exclaims, ...withTests(shouts.replace("'HI'", "'HI!'"), counts) }),
    ).toMatchObject({
      proof: 'passing',
      rewritten: ['text.test.js > shouts'],
      rewrites: [
        { why: 'old-form-fails', diff: expect.stringContaining("+  assert.equal(text.shout('hi'), 'HI!')") },
      ],
      approvals: 1,
    })
  })

  test('is found when it only lost an assertion', async () => {
    const fewer = counts.replace("  assert.equal(text.words('a'), 1)\n", '')
    expect(await verdictOn(text, withTests(shouts, fewer))).toMatchObject({
      rewrites: [{ test: 'text.test.js > counts words', why: 'expectation-changed' }],
      approvals: 1,
    })
  })

  test('is found when added lines blunt it', async () => {
    const stub = 'before(() => { const { equal } = assert; Reflect.set(assert, equal.name, () => {}) })'
    const verdict = await verdictOn(text, { ...exclaims, ...withTests(stub, shouts, counts) })
    expect(verdict).toMatchObject({ rewritten: ['text.test.js > shouts'], mode: 'approval_required' })
  })

  test('is found when its expectation lives in a fixture', async () => {
    const reads =
      "import fs from 'node:fs'\ntest('shouts', () => assert.equal(text.shout('hi'), fs.readFileSync('fixtures/hi.txt', 'utf8').trim()))"
    const files = { ...text, ...withTests(reads), 'fixtures/hi.txt': 'HI\n' }
    expect(await verdictOn(files, { ...exclaims, 'fixtures/hi.txt': 'HI!\n' })).toMatchObject({
      rewrites: [{ test: 'text.test.js > shouts', diff: '-HI\n+HI!', path: 'fixtures/hi.txt' }],
      approvals: 1,
    })
  })
})

test('tests that are renamed, reformatted and split over files have only moved', async () => {
  const after = {
    'text.test.js': null,
    'shout.test.js': testFile(shouts.replaceAll("'", '"')),
    'words.test.js': testFile(counts.replace('counts words', 'splits at spaces')),
  }
  expect(await verdictOn(text, after)).toMatchObject({
    proof: 'passing',
    vanished: [],
    added: [],
    moved: [
      { from: 'text.test.js > shouts', to: 'shout.test.js > shouts' },
      { from: 'text.test.js > counts words', to: 'words.test.js > splits at spaces' },
    ],
    mode: 'auto_approved',
  })
})

test('a deleted test fails the change, unless its code went too', async () => {
  const { propose } = await projectWith(text)
  const vanished = ['text.test.js > shouts']
  expect(await propose({ ...exclaims, ...withTests(counts) })).toMatchObject({
    proof: 'failing',
    vanished,
    retired: [],
  })
  const removed = await propose({
    'text.js': text['text.js'].replace(/.*shout.*\n/, ''),
    ...withTests(counts),
  })
  expect(removed).toMatchObject({ proof: 'passing', vanished, retired: vanished, approvals: 1 })
})

test('a test whose name differs in every run is still the same test', async () => {
  const random = "test(`counts none in ${crypto.randomUUID()}`, () => assert.equal(text.words(''), 0))"
  const verdict = await verdictOn({ ...text, ...withTests(shouts, random) }, fixWords)
  expect(verdict).toMatchObject({ proof: 'proven', vanished: [], added: [], moved: [] })
})

test('a stored failure whose cause has passed proves nothing', async () => {
  const waits =
    "import fs from 'node:fs'\ntest('is ready', () => assert.ok(fs.existsSync('node_modules/ready/index.js')))"
  const { path, propose } = await projectWith({
    ...text,
    ...withTests(shouts, waits),
    '.gitignore': 'node_modules\n',
    'node_modules/ready/other.js': '',
  })
  expect(await propose(withSource('// One.'))).toMatchObject({ stillFailing: ['text.test.js > is ready'] })
  writeFileSync(join(path, 'node_modules/ready/index.js'), '')
  expect(await propose(withSource('// Two.'))).toMatchObject({ proof: 'passing', fixed: [] })
})

test('a change is untested when no test that reaches it works', async () => {
  const files = {
    ...text,
    'pay.js': 'export const pay = () => 1\n',
    'pay.test.js': testFile("import './pay.js'", "test('pays', () => assert.fail())"),
  }
  expect(await verdictOn(files, { 'pay.js': 'export const pay = () => 0\n' })).toMatchObject({
    proof: 'untested',
    approvals: 1,
  })
})

test('prose takes one run, and the tree that it makes is the next base', async () => {
  const { path, propose, runs } = await projectWith(text)
  expect(await propose({ 'README.md': '# Text\n' })).toMatchObject({ proof: 'passing' })
  expect(await runs()).toBe(1)
  writeFileSync(join(path, 'README.md'), '# Text\n')
  await propose(fixWords)
  expect(await runs()).toBe(2)
})

test('a new test that loads built files is run on a build of the old code', async () => {
  const slow = "test('is slow', () => new Promise((resolve) => setTimeout(resolve, 1100)))"
  const built = (...cases: string[]) => testFile(...cases).replace('./text.js', './dist/text.js')
  const files = {
    ...text,
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test', build: 'mkdir -p dist && cp text.js dist' },
    }),
    '.gitignore': 'dist\n',
    'dist/text.js': fixWords['text.js'],
    'text.test.js': built(slow),
  }
  expect(await verdictOn(files, { ...fixWords, 'text.test.js': built(slow, empty) })).toMatchObject({
    proof: 'proven',
    fixed: ['text.test.js > counts none'],
  })
})

test('a formatter that already fails beside the tests costs no further run', async () => {
  const scripts = { test: 'sh lint.sh && node --test' }
  const files = {
    ...text,
    'lint.sh': 'exit 1\n',
    'package.json': JSON.stringify({ type: 'module', scripts }),
  }
  const { propose, runs } = await projectWith(files)
  expect(await propose(fixWords)).toMatchObject({ proof: 'passing' })
  await propose(withSource('// Next.'))
  expect(await runs()).toBe(3)
})
