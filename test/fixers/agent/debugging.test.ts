import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { detectFormatters } from '../../../src-main/runners/formatters.ts'
import { needs } from '../../runners/project.ts'
import { tempFolder } from '../../support/folders.ts'
import { call, promptOf, type Reply, toolsOf } from '../../support/model-server.ts'
import { commit, repository, serviceWithModel } from '../../support/service.ts'
import {
  agentAt,
  calculator,
  edit,
  editSessionOn,
  lastMessage,
  modelServer,
  taskInput,
  workWith,
} from './harness.ts'

const HAS_SANDBOX = 'bwrap --unshare-all --ro-bind / / true'

/** `told` is the answer to each call. */
async function play(root: string, script: Reply[]) {
  const { baseUrl, requests } = await modelServer(script)
  const { editSession, ...seen } = await editSessionOn(root)
  const { agent, events } = agentAt(baseUrl)
  await agent.work(editSession, taskInput())
  return { ...seen, editSession, events, requests, told: requests.slice(1).map(lastMessage) }
}

const run = (command: string, more = {}) => call('run_command', { command, ...more })

test('one test runs alone, and what it prints comes back', async () => {
  const loud = "test('talks', () => console.log('seen', twice(21)))\n"
  const files = { ...calculator, 'test/other.test.js': "console.log('other file')\n" }
  const { told, testRuns } = await play(tempFolder(files), [
    call('add_test', { path: 'test/math.test.js', content: loud }),
    call('run_tests', { name: 'adds two' }),
    call('run_tests', { path: 'test/math.test.js', name: 'subtracts' }),
    call('discard_edits'),
  ])
  expect(told[0]).toMatch(/seen 42[^]*1 passed, 0 failed.\nYour new test passes with no fix/)
  expect(told[1]).toMatch(/-1 !== 5[^]*0 passed, 1 failed: adds two numbers/)
  expect(told[2]).toMatch(/^No test is named "subtracts". It has adds two numbers/)
  expect(told.join()).not.toContain('other file')
  expect(testRuns()).toBe(1)
})

test('pytest shows what a passing test prints', async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version')
  const root = tempFolder({
    'test_a.py': "def test_one():\n    print('first')\n\ndef test_two():\n    print('second')\n",
  })
  const { told } = await play(root, [call('run_tests', { path: 'test_a.py::test_two' })])
  expect(told[0]).toMatch(/second[^]*1 passed, 0 failed/)
  expect(told[0]).not.toContain('first')
})

test('a command is limited and logged, and what it writes passes the guards', async (context) => {
  needs(context, 'bubblewrap', HAS_SANDBOX)
  const tests = 'import assert from "node:assert"\nassert.ok(1)\n'
  const root = tempFolder({
    'a.js': 'exports.a = 1\n',
    'b.js': 'let b\n',
    'a.test.mjs': tests,
    '.gitignore': '*.log\n',
  })
  const { told, kept, events, editSession } = await play(root, [
    run('node', { stdin: "console.log(require('./a.js').a + 41); process.exit(3)" }),
    run("sed -i 's/1/2/' a.js a.test.mjs; echo '(' >> b.js; echo x > x.log; printf '\\0\\377' > x.bin"),
    run('cat x.log a.test.mjs; sleep 600', { seconds: 1 }),
    run('yes'),
    run('mv a.test.mjs moved.mjs; mv b.js c.js'),
  ])
  expect(told[0]).toBe('42\nExit code 3.')
  expect(told[1]).toMatch(
    /It changed a.js.\nUndone: a.test.mjs is off limits.*\nUndone: In b.js.*\nUndone: x.bin/,
  )
  expect(told[2]).toContain('It was stopped after 1 s.')
  expect(told[3]).toMatch(/characters left out[^]*It was stopped after printing 10 MB/)
  expect(kept[0]?.files).toEqual({ 'a.js': 'exports.a = 2\n', 'b.js': null, 'c.js': 'let b\n' })
  expect((await editSession.workspace.edits()).at(-1)).toMatchObject({ path: 'c.js', renamedFrom: 'b.js' })
  expect(events[1]).toMatchObject({
    name: 'run_command',
    command: expect.stringMatching(/^node\nconsole/),
    detail: 'exit code 3',
  })
})

test('credentials stay unreadable to commands, to a single test and in history', async (context) => {
  needs(context, 'bubblewrap', HAS_SANDBOX)
  const token = `ghp_${'a1B2c3'.repeat(6)}`
  const root = repository({
    ...calculator,
    'old.pem': 'private words\n',
    'keys/.env': 'MODE=private words\n',
  })
  commit(
    root,
    { 'src/config.js': `export const token = '${token}'\n`, 'keys/.env': 'MODE=private too\n' },
    'Configure',
  )
  const reads = "import fs from 'node:fs'\nconsole.log(fs.readFileSync('keys/.env', 'utf8'))\n"
  const { told, requests } = await play(root, [
    run(`cat keys/.env old.pem ${root}/keys/.env src/config.js`),
    run(`true; git show HEAD~1:old.pem; find .git ${root}/.git -type f`),
    call('add_test', { path: 'test/reads.test.js', content: reads }),
    call('discard_edits'),
    call('git', { command: 'show' }),
    call('git', { command: 'show', commit: 'HEAD~1:old.pem' }),
    call('git', { command: 'blame', path: 'old.pem' }),
  ])
  expect(told[0]).toMatch(/Permission denied[^]*token = '__SECRET_/)
  expect(told[1]).toContain('Call the git tool')
  expect(told[1]).not.toContain('.git/')
  expect(told[2]).toContain('EACCES')
  expect(told[4]).toMatch(/Configure\n\[keys\/.env holds credentials[^]*\+export const token = '__SECRET_/)
  expect(JSON.stringify(requests)).not.toMatch(/private (words|too)|a1B2c3/)
})

test('an edit that names the wrong file, and a test behind an older crash, are told so', async () => {
  const files = {
    ...calculator,
    'test/crash.test.js': "throw new Error('early')\n",
    'notes.txt': 'one note\n',
  }
  const { told } = await play(tempFolder(files), [
    edit('test/math.test.js', 'one note', 'two notes'),
    edit('nowhere.js', 'one note', 'two notes'),
    call('add_test', { path: 'test/crash.test.js', content: "test('late', () => {})\n" }),
    call('discard_edits'),
  ])
  expect(told[0]).toContain('That text is in notes.txt.')
  expect(told[1]).toBe('There is no file nowhere.js. Use notes.txt.')
  expect(told[2]).toContain('The tests crashed before yours was added too')
})

test('history, installed packages and context lines can be read, and a file renamed', async () => {
  const root = repository({ 'a.sh': 'one\ntwo\nthree\n', '.gitignore': 'node_modules\n' })
  commit(
    root,
    { 'a.sh': 'one\n2\nthree\n', 'node_modules/dep/index.js': 'installed\n', 'node_modules/dep/.npmrc': 'x' },
    'Count',
  )
  const { told, kept } = await play(root, [
    edit('a.sh', 'three', '3'),
    call('git', { command: 'diff' }),
    call('git', { command: 'log', path: 'a.sh' }),
    call('git', { command: 'blame', path: 'a.sh' }),
    call('search', { query: '2', context: 1, glob: '*.py' }),
    call('read_file', { path: 'node_modules/dep/index.js' }),
    call('read_file', { path: 'node_modules/dep/.npmrc' }),
    edit('node_modules/dep/index.js', 'installed', 'edited'),
    call('rename_file', { path: 'a.sh', to: '.env' }),
    call('rename_file', { path: 'a.sh', to: 'bin/b.sh' }),
  ])
  expect(told.slice(1, 9)).toEqual([
    expect.stringContaining('-three\n+3'),
    expect.stringMatching(/^\w+ .*: Count\n\w+ /),
    expect.stringMatching(/: Count\]\n2\| 2\n\[not committed\]\n3\| 3$/),
    'Nothing matches in *.py. Elsewhere:\na.sh:2:\n1| one\n2| 2\n3| 3',
    'installed\n',
    expect.stringContaining('holds credentials'),
    expect.stringContaining('installed dependency'),
    expect.stringContaining('holds credentials'),
  ])
  expect(kept[0]?.files).toEqual({ 'a.sh': null, 'bin/b.sh': 'one\n2\n3\n' })
})

test('the formatter touches only the edited files', async () => {
  const root = tempFolder({
    'package.json': '{"devDependencies": {"prettier": "3"}}',
    'a.js': 'let a\n',
    'b.js': 'let   b\n',
    'node_modules/.bin/prettier':
      '#!/bin/sh\nfor f in *.js; do tr -s " " < $f > $TMPDIR/f; cp $TMPDIR/f $f; done\n',
  })
  chmodSync(join(root, 'node_modules/.bin/prettier'), 0o755)
  const { told, kept } = await play(root, [edit('a.js', 'let a', 'let   c'), call('format')])
  expect([told[1], kept[0]?.files]).toEqual(['Formatted a.js.', { 'a.js': 'let c\n' }])
})

test.each([
  [{ 'package.json': '{"devDependencies": {"prettier": "3"}}' }, ['prettier --write']],
  [{ 'package.json': '{"devDependencies": {"eslint-config-prettier": "3"}}' }, []],
  [
    { '.pre-commit-config.yaml': '- id: ruff-format', 'go.mod': 'module a' },
    ['ruff format --no-cache', 'gofmt -w'],
  ],
  [{ 'pyproject.toml': '[tool.ruff]\n[tool.black]' }, ['black']],
  [{ 'pyproject.toml': '[tool.ruff]' }, []],
  [{ 'Cargo.toml': 'edition = "2021"' }, ['rustfmt --edition 2021']],
])('the formatter of %j', async (files, commands) => {
  const found = await detectFormatters(async (path) => files[path] ?? '')
  expect(found.map(({ command }) => command)).toEqual(commands)
})

test('in a small window the tools are fewer, and a full conversation keeps its start for several turns', async () => {
  const text = Array.from({ length: 2000 }, (_, n) => `line number ${n}`).join('\n')
  const reads = Array.from({ length: 16 }, (_, n) =>
    call('read_file', { path: 'a.txt', start_line: n * 100 + 1, end_line: n * 100 + 100 }),
  )
  const { requests } = await workWith({ 'a.txt': text }, reads, {}, { endpoint: { contextTokens: 10_000 } })
  expect(toolsOf(requests[0]!)).not.toContain('list_files')
  const rewritten = requests
    .slice(1)
    .filter((request, index) => !promptOf(request).startsWith(promptOf(requests[index]!)))
  expect(rewritten.length).toBeGreaterThan(0)
  expect(rewritten.length).toBeLessThan(3)
})

test('a finding is unconfirmed until a test shows it, and a test that is red on purpose broke nothing', async () => {
  const files = {
    ...calculator,
    'test/math.test.js': calculator['test/math.test.js'].replace(/test\('adds.*\n/, ''),
  }
  const report = (quote: string, test?: string) =>
    call('report_finding', { path: 'src/math.js', quote, message: quote, test })
  const {
    run: start,
    project,
    server,
  } = await serviceWithModel([
    report('a * 2', 'doubles a number'),
    report('a - b'),
    call('add_test', {
      path: 'test/math.test.js',
      content: "test('adds', () => assert.equal(add(1, 1), 2))\n",
    }),
    report('a - b', 'adds'),
    call('finish_change', { title: 'Fix add' }),
  ])
  const { findings, changes, summary } = await start('run.review', { path: await project(files) })
  expect(findings.map(({ message, unconfirmed }) => [message, unconfirmed])).toEqual([
    ['a * 2', true],
    ['a - b', undefined],
  ])
  expect(summary).toMatch(/2 findings in 3 files, 1 unconfirmed/)
  expect(lastMessage(server.requests[3])).toContain('Your new test fails, as it should')
  expect(changes).toMatchObject([{ title: 'Add a failing test, with no fix', proof: 'failing' }])
  expect(JSON.stringify([server.requests, changes])).not.toMatch(/\d tests? broke|Regressed|things worse/)
})
