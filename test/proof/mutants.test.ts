import { expect, test } from 'vitest'
import { bytesOf, textOf } from '../../src-main/core/bytes.ts'
import { smallerFailing } from '../../src-main/proof/culprit/minimise.ts'
import { survivorEdit } from '../../src-main/proof/mutants/survivor.ts'
import { linkPackages, needs, setVariable } from '../runners/project.ts'
import { openTestService, patchOf } from '../support/service.ts'

/** The budget is far more than any of these needs, so that no result depends on the machine's speed. */
async function proposed(files, after, tools: string[] = []) {
  setVariable('COUNTERSIGN_MUTANT_SECONDS', '100')
  const opened = await openTestService()
  const path = await opened.project(files)
  linkPackages(path, tools)
  const first = await opened.call('change.propose', { path, patch: patchOf(files, after) })
  const last = async () => (await opened.call('mutants.wait', { id: first.id })).evidence.verdict
  return { ...opened, path, first, last }
}

const survivors = ({ mutants }) =>
  mutants.survived.map(({ line, original, replacement }) => `${line}: ${original} → ${replacement}`)

const testsOf = (...lines: string[]) =>
  `import assert from 'node:assert'\nimport { test } from 'node:test'\nimport * as shop from './shop.js'\n${lines.join('\n')}\n`

const shop = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'shop.js': 'export function postage(total) {\n  return 5\n}\n',
  'shop.test.js': testsOf(
    "test('small orders pay', () => assert.equal(shop.postage(10), 5))",
    "test('large ones are free', () => assert.equal(shop.postage(90), 0))",
  ),
}

const freePostage = {
  'shop.js':
    'export function postage(total) {\n  console.log(total + 1)\n  if (total > 50) return 0\n  return 5\n}\n',
}

test('the verdict comes first, and the mutants join its evidence without costing an approval', async () => {
  const { call, as, events, first, last } = await proposed(shop, freePostage)
  const { id } = first
  expect([first.proof, first.evidence.verdict.mutants]).toEqual(['proven', null])
  await as('lead')('change.approve', { id })

  const verdict = await last()
  expect(survivors(verdict)).toEqual(['3: > → >='])
  expect(verdict.mutants).toMatchObject({ tried: 4, caught: 3, untried: 0 })
  expect(verdict.mutants.caughtBy).toEqual([
    { path: 'shop.js', line: 3, test: 'shop.test.js > large ones are free' },
  ])
  expect(await call('change.show', { id })).toMatchObject({ revision: 1, approvals: [{ actor: 'lead' }] })
  expect((await call('change.evidence', { id })).verdict.mutants).toEqual(verdict.mutants)
  expect((await events({ action: 'change.evidence' })).at(-1).summary).toContain(
    'Tests caught 3 of 4 mutants.',
  )
  expect(await call('mutants.status', { id })).toBeNull()

  const rebuilt = (text: string) =>
    survivorEdit(verdict.mutants.survived[0], { next: bytesOf(text), mode: 0o644 })
  expect(textOf(rebuilt(freePostage['shop.js']).next)).toBe(freePostage['shop.js'].replace('> 50', '>= 50'))
  expect(rebuilt(shop['shop.js'])).toBeNull()
})

test('results that come after the apply are kept, and those for other files are refused', async () => {
  const { call, first, last } = await proposed(shop, freePostage)
  const { id, digest, evidence } = first
  await call('mutants.cancel', { id })
  expect((await last()).proof).toBe('proven')
  await call('change.apply', { changes: [{ id }] })
  const results = { id, digest, mutants: { tried: 1, caught: 1, survived: [] }, culprit: null }
  await expect(call('gate.attachMutants', { ...results, treeHash: 'other' })).rejects.toThrow(
    'has no evidence from',
  )
  expect(await call('gate.attachMutants', { ...results, treeHash: evidence.treeHash })).toMatchObject({
    status: 'applied',
    evidence: { verdict: { mutants: { tried: 1 } } },
  })
})

test('tests that only read what a build made still catch mutants', async () => {
  const built = {
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test', build: 'cp shop.js out.js' },
    }),
    '.gitignore': 'out.js\n',
    'shop.js': 'export const tax = (n) => n\n',
    'shop.test.js': testsOf("test('taxes', () => assert.equal(shop.tax(4), 8))").replace(
      './shop.js',
      './out.js',
    ),
  }
  const { last } = await proposed(
    { ...built, 'out.js': 'export const tax = (n) => n + n\n' },
    { 'shop.js': 'export const tax = (n) => n + n\n' },
  )
  expect((await last()).mutants).toMatchObject({ tried: 1, caught: 1 })
})

test('Python: a mutant that hangs is caught, and a test that fails anyway catches none', async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version')
  const files = {
    'steps.py': 'def steps(n):\n    while n:\n        n = 0\n    return 7\n',
    'test_steps.py':
      'from steps import steps\n\ndef test_broken():\n    assert False\n\ndef test_ends():\n    assert steps(True)\n',
  }
  const { last } = await proposed(files, {
    'steps.py': 'def steps(n):\n    while n:\n        n = None\n    return 8\n',
  })
  const verdict = await last()
  expect(verdict.mutants.caughtBy).toEqual([{ path: 'steps.py', line: 3, test: null }])
  expect(survivors(verdict)).toEqual(['4: 8 → 9'])
})

test('a failing change names the hunks that fail in the same way', async () => {
  const lines = (...all: string[]) => `${all.join('\n\n//\n\n')}\n`
  const files = {
    ...shop,
    'shop.js': lines(
      'export const name = "a"',
      '// Rates.',
      'export const postage = () => 5',
      'export const open = 1',
    ),
    'shop.test.js': testsOf("test('pays', () => assert.equal(shop.postage(10), 5))"),
  }
  const after = lines(
    'export const name = "b"',
    'const rate = 6',
    'export const postage = () => rate',
    'export const open = 2',
  )
  const { last } = await proposed(files, { 'shop.js': after, 'README.md': 'A shop.\n' })
  const hunks = [5, 9].map((line) => ({ path: 'shop.js', from: line, to: line }))
  expect(await last()).toMatchObject({
    proof: 'failing',
    mutants: null,
    culprit: { hunks, of: 5, smallest: true },
  })
})

test('a hunk that breaks a test and one that adds a lint error are both named', async () => {
  const files = {
    ...shop,
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test', lint: '! grep -Hnw var tax.js' },
    }),
    'tax.js': 'export const tax = 1\n',
  }
  const { last } = await proposed(files, {
    'shop.js': shop['shop.js'].replace('5', '6'),
    'tax.js': 'export var tax = 1\n',
    'zone.js': 'export const zone = 1\n',
  })
  expect((await last()).culprit).toMatchObject({ hunks: [{ path: 'shop.js' }, { path: 'tax.js' }], of: 3 })
})

test.each([[[0]], [[12]], [[2, 9]], [[0, 6, 7, 12]]])(
  'the search narrows 13 hunks down to %j',
  async (cause) => {
    const all = Array.from({ length: 13 }, (_, index) => index)
    const found = await Array.fromAsync(
      smallerFailing(all, async (some) => cause.every((hunk) => some.includes(hunk))),
    )
    expect(found.at(-1)).toEqual(cause)
  },
)

test.each([
  [
    'vitest',
    'vitest run',
    "import { expect, test } from 'vitest'\nimport shop from './shop.js'",
    'export default',
  ],
  ['jest', 'jest', "const shop = require('./shop.js')", 'module.exports ='],
])('%s stays loaded from one mutant to the next', async (runner, command, header, exports) => {
  const files = {
    // Only a run of the whole command fails on the mutant that survives.
    'package.json': JSON.stringify({ scripts: { test: `${command} && node guard.js` } }),
    'guard.js': "process.exit(Number(require('fs').readFileSync('shop.js', 'utf8').includes('>=')))\n",
    'shop.js': `${exports} (total) => 5\n`,
    'shop.test.js': `${header}\ntest('pays', () => expect(shop(10)).toBe(5))\ntest('is free', () => expect(shop(90)).toBe(0))\n`,
  }
  const { last } = await proposed(files, { 'shop.js': `${exports} (total) => (total > 50 ? 0 : 5)\n` }, [
    runner,
  ])
  const verdict = await last()
  expect(survivors(verdict)).toEqual(['1: > → >='])
  expect(verdict.mutants).toMatchObject({ tried: 5, caught: 4 })
})
