import { randomBytes } from 'node:crypto'
import type { Proof } from '../../src-main/core/evidence.ts'
import { userEnvironment } from '../../src-main/sandbox/environment.ts'
import { openApp, type Window } from './app.ts'
import { commitAll, fixture, modulePath, oneLinePatch, scratch, write } from './fixtures.ts'
import { expectThat, inRounds, type Result, type Row, timeProgram } from './measure.ts'

const FILES = 10_000
const TEST_FILES = 10
const PACKAGES = 1000
const ROUNDS = 5

const manifest = (test: string) => JSON.stringify({ name: 'shop', type: 'module', scripts: { test } })
const valueLine = (expression: string) => `export const value = ${expression}`

/** Each keeps a core busy for a set time, so that the suite takes 2 to 3 s on any computer. */
const testFile = (index: number) => `import assert from 'node:assert'
import test from 'node:test'
import { value } from '../${modulePath(index)}'
import dependency from 'package-${index}'

test('works', () => {
  for (const end = Date.now() + 130; Date.now() < end; ) assert.ok(dependency)
})
test('has its value', () => assert.equal(value, ${index}))
`

function makeProject(folder: string): void {
  write(folder, 'package.json', manifest('node --test test/*.test.js'))
  write(folder, '.gitignore', 'node_modules\n')
  for (let index = 0; index < FILES; index++) {
    const body = index < TEST_FILES ? '' : `export const name${index} = 'module ${index}'\n`.repeat(60)
    // The first module has the bug.
    write(folder, modulePath(index), `${valueLine(String(index || -1))}\n${body}`)
  }
  for (let index = 0; index < TEST_FILES; index++) write(folder, `test/${index}.test.js`, testFile(index))
  const filler = randomBytes(12_500).toString('hex')
  for (let index = 0; index < PACKAGES; index++) {
    const name = `package-${index}`
    write(folder, `node_modules/${name}/package.json`, JSON.stringify({ name, version: '1.0.0' }))
    write(folder, `node_modules/${name}/index.js`, 'module.exports = true\n')
    for (let part = 0; part < 20; part++) write(folder, `node_modules/${name}/lib/${part}.js`, `// ${filler}`)
  }
  commitAll(folder)
}

/** From the page's request until it has the decided change. */
async function propose(app: Window, path: string, patch: string, expected: Proof): Promise<number> {
  const { ms, value } = await app.timed(
    `return (await call('change.propose', ${JSON.stringify({ path, patch })})).proof`,
  )
  expectThat('the proof', value, expected)
  return ms
}

export const prove: Row = async function* () {
  const path = await fixture('10000-files', makeProject)
  const env = await userEnvironment()
  using home = scratch()
  await using app = await openApp(home.path, path)
  let proposals = 0
  // No two are alike, so no result can be reused.
  const setValue = (module: number, from: number, proof: Proof) => {
    const after = valueLine(`${module + ++proposals} - ${proposals}`)
    return propose(app, path, oneLinePatch(modulePath(module), valueLine(String(from)), after), proof)
  }

  async function beside(work: string, rounds: number, proposal: () => Promise<number>): Promise<Result> {
    const pairs = await inRounds(rounds, async () => ({
      bare: await timeProgram('npm test', [], { cwd: path, env, shell: true }),
      ms: await proposal(),
    }))
    const baseline = { name: 'its suite, run bare', measured: pairs.map(({ bare }) => bare) }
    return {
      work,
      unit: 'ms',
      measured: pairs.map(({ ms }) => ms),
      baseline,
      stall: (await app.strain()).stall,
    }
  }

  const change = () => setValue(1, 1, 'passing')
  yield await beside('the first proof: a new workspace and baseline', 1, change)
  yield { ...(await beside('prove a one-line change', ROUNDS, change)), target: 1.3 }
  yield {
    ...(await beside('prove a one-line fix, and repeat the fixed test', ROUNDS, () =>
      setValue(0, -1, 'proven'),
    )),
    target: 1.3,
  }
  yield await beside('prove a change after an edit by hand: a new baseline', 3, () => {
    write(path, 'notes.md', `Edited at ${Date.now()}\n`)
    return change()
  })
}

const floods = {
  'a test prints 100 MB': `test('prints', () => {
    const lines = \`\${'a line of a log '.repeat(6)}end\\n\`.repeat(1000)
    for (let count = 0; count < 1000; count++) process.stdout.write(lines)
  })`,
  'a suite has 10,000 tests': `for (let index = 0; index < 10_000; index++) test(\`case \${index}\`, () => {})`,
}

export const output: Row = async function* () {
  for (const [work, tests] of Object.entries(floods)) {
    using home = scratch()
    using project = scratch()
    write(project.path, 'package.json', manifest('node flood.test.js'))
    write(project.path, 'value.js', `${valueLine('1')}\n`)
    write(project.path, 'flood.test.js', `import test from 'node:test'\n${tests}\n`)
    await using app = await openApp(home.path, project.path)
    // That pane has the terminal.
    await app.inPage(`
      document.querySelectorAll('.rail-item')[2].click()
      await painted()
      const terminal = await found('.dock-closed button')
      terminal.click()
      await found('.dock')`)
    const ms = await propose(
      app,
      project.path,
      oneLinePatch('value.js', valueLine('1'), valueLine('2')),
      'passing',
    )
    yield {
      work: `${work}, before and after a change`,
      unit: 'ms',
      measured: [ms],
      stall: (await app.strain()).stall,
    }
  }
}
