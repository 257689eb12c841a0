import { expect, test } from 'vitest'
import { measure } from './coverage.ts'
import { needs, openProject, scripts } from './project.ts'

const body = (type: string) => `const floor${type} = 0 // loaded
function clamp(n${type}, _ = n && n) { // heading
  const text = 'é😀'
  if (n < floor) { // guard
    return floor // never
  }
  if (n > 99) throw new Error(text) // partly
  return n // passing
}
const twice = (n${type}) => n * 2 // failing
const unused = () => 1 // uncalled
`

const commonJs = `${body('')}module.exports = { clamp, twice, unused }\n`
const typed = `type Unused = {\n  a: 1\n}\n${body(': number')}export { clamp, twice, unused }\n`

const cases = (call: string, end = '') =>
  `
${call}('fails', (t) => { assert.equal(twice(1), 3)${end} })
${call}('clamps', (t) => { assert.equal(clamp(1), 1)${end} })
`.replaceAll(end ? '\0' : '(t)', '()')

const required = "const assert = require('node:assert')\nconst { clamp, twice } = require('./sum.js')\n"
const imported = "import assert from 'node:assert'\nimport { clamp, twice } from './sum.ts'\n"

const runners = [
  {
    command: 'node --test',
    // For the Node that strips types.
    tools: ['tape'],
    test: `${imported}import { test } from 'node:test'${cases('test')}`,
    source: typed,
  },
  {
    command: 'node --test --experimental-test-coverage',
    test: `${required}const { test } = require('node:test')${cases('test')}`,
    source: commonJs.replaceAll('\n', ' \r\n').replaceAll(/(\/\/ [a-z]+) \r/g, '$1'),
  },
  { command: 'mocha sum.test.js', tools: ['mocha'], test: required + cases('it'), source: commonJs },
  {
    command: 'tape sum.test.js',
    tools: ['tape'],
    test: `${required}const test = require('tape')${cases('test', '; t.end()').replaceAll('assert.', 't.')}`,
    source: commonJs,
  },
  { command: 'jest', tools: ['jest'], test: required + cases('test'), source: commonJs },
  { command: 'vitest --globals', tools: ['vitest'], test: imported + cases('test'), source: typed },
]

test.for(runners)('$command: each line is put down to the passing test that ran it', async (runner) => {
  const { command, tools = [], source } = runner
  const [path, testFile] = source === typed ? ['sum.ts', 'sum.test.ts'] : ['sum.js', 'sum.test.js']
  const files = { ...scripts({}), [path]: source, [testFile]: runner.test }
  const { ran, doubt, check } = await measure(
    await openProject(files, { test: command, tools }),
    path,
    source,
  )
  expect(check.tests.map(({ status }) => status)).toEqual(['failed', 'passed'])
  expect(doubt).toBeUndefined()
  expect(ran).toEqual({ loaded: testFile, heading: 'clamps', guard: 'clamps', passing: 'clamps' })
})

test('bun test: whole lines are measured, for the run as a whole', async ({ skip }) => {
  needs({ skip }, 'Bun', 'bun --version')
  const tests = `${imported}import { test } from 'bun:test'\ntest('clamps', () => assert.equal(clamp(1), 1))`
  const project = await openProject({ 'sum.ts': typed, 'sum.test.ts': tests }, { test: 'bun test' })
  const { ran, doubt } = await measure(project, 'sum.ts', typed)
  expect(doubt).toMatch(/the function on line 13/)
  expect(Object.keys(ran)).toEqual(['loaded', 'heading', 'guard', 'partly', 'passing'])
})
