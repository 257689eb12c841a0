import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readTree, tempFolder } from '../../support/folders.ts'
import {
  capped,
  fixAdd,
  fixHalf,
  fixLimit,
  hideSymptom,
  maths,
  mathsWith,
} from '../../support/maths-project.ts'
import { call, startModelServer } from '../../support/model-server.ts'
import { patchOf } from '../../support/service.ts'
import { commandLine } from './cli.ts'

const workflow = patchOf({}, { '.github/workflows/ci.yml': 'on: push\n' })

test('review, list, show, apply and undo', async () => {
  const edits = [fixAdd, fixHalf].map(([old, text]) =>
    call('edit_file', { path: 'maths.js', old, new: text }),
  )
  const server = await startModelServer([...edits, 'Fixed.'], { apiKey: 'a key' })
  onTestFinished(() => server.close())
  const { json, run, home } = commandLine({ COUNTERSIGN_API_KEY: 'a key' })
  const folder = tempFolder(maths)
  const before = readTree(folder)

  const model = ['--base-url', server.baseUrl, '--model', server.model]
  const review = await json(['review', folder, '--no-repair', '--report', 'report.md', ...model])
  expect(review).toMatchObject({
    code: 0,
    value: {
      end: 'done',
      tests: { before: { passed: 1, failed: 2 }, after: { passed: 3, failed: 0 } },
      changes: [
        { proof: 'proven', status: 'approved', files: [{ path: 'maths.js' }], commands: [], approvals: [] },
      ],
    },
  })
  expect(review.value.usage.inputTokens).toBeGreaterThan(0)
  expect(readFileSync(join(home, 'report.md'), 'utf8')).toContain('maths.js')
  expect(readTree(folder)).toEqual(before)

  const [{ id, digest }] = (await json(['list'], { cwd: folder })).value
  expect((await run(['show', id.slice(0, 6)])).stdout).toMatch(
    /^\+export const add = \(a, b\) => a \+ b$[^]*Fixed +maths\.test\.js > adds/m,
  )
  expect(await json(['apply', id, '--digest', '0'.repeat(64)])).toMatchObject({
    code: 1,
    value: { error: { code: 'conflict' } },
  })
  expect(await json(['apply', id, '--digest', digest])).toMatchObject({
    code: 0,
    value: { status: 'applied' },
  })
  expect(readTree(folder)['maths.js']).toBe(mathsWith(fixAdd, fixHalf))
  expect(await json(['undo', id])).toMatchObject({ code: 0, value: { status: 'undone' } })
  expect(readTree(folder)).toEqual(before)
})

test('review --apply leaves a repair for a person to read, and --fail-on judges what remains', async () => {
  const { json, home } = commandLine()
  const folder = tempFolder({
    ...maths,
    'maths.js': mathsWith(fixHalf),
    'run.js': 'export const run = (code) => eval(code)\n',
  })
  const { code, value } = await json([
    'review',
    folder,
    '--apply',
    '--fail-on',
    'high',
    '--sarif',
    'out.sarif',
  ])
  expect(value).toMatchObject({
    end: 'done',
    changes: [{ status: 'approved', decision: { mode: 'warning' }, author: { engine: 'repair' } }],
  })
  expect(readTree(folder)['maths.js']).toBe(mathsWith(fixHalf))
  const [why, how] = value.notices.filter(({ code }) => code === 'not_applied').map(({ message }) => message)
  expect(why).toContain('It was found by search')
  expect(await json(how.split('then: countersign ')[1].split(' '))).toMatchObject({ code: 0 })
  expect(readTree(folder)['maths.js']).toBe(mathsWith(fixAdd, fixHalf))
  expect(code).toBe(1)
  expect(JSON.parse(readFileSync(join(home, 'out.sarif'), 'utf8')).runs[0].results).toHaveLength(1)
  expect((await json(['review', folder, '--no-fix', '--fail-on', 'critical'])).code).toBe(0)
})

test('review --apply does not report a withdrawn change as waiting', async () => {
  const script = [hideSymptom, fixLimit].flatMap(([old, text]) => [
    call('edit_file', { path: 'cap.js', old, new: text }),
    call('finish_change', { title: 'Cap', reason: 'It caps too low.' }),
  ])
  const server = await startModelServer(script)
  onTestFinished(() => server.close())
  const model = ['--base-url', server.baseUrl, '--model', server.model]
  const { value } = await commandLine().json([
    'review',
    tempFolder(capped),
    '--no-repair',
    '--apply',
    ...model,
  ])
  expect(value.changes.map(({ status }) => status)).toEqual(['skipped', 'applied'])
  expect(value.notices.filter(({ code }) => code === 'not_applied')).toEqual([])
})

test('propose, roles, policy and incident mode', async () => {
  const { json, run } = commandLine()
  const folder = tempFolder(maths)
  const { value: change } = await json(['propose', folder, '--patch', '-', '--no-verify'], {
    input: workflow,
  })
  expect(change).toMatchObject({
    status: 'pending',
    decision: { mode: 'approval_required', approvalsNeeded: 1 },
  })
  expect(await run(['approve', change.id, '--as', 'viewer'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/may not approve/),
  })
  expect((await json(['approve', change.id, '--as', 'lead'])).value).toMatchObject({
    status: 'approved',
    approvals: [{ actor: 'lead', role: 'lead' }],
  })

  await run(['incident', 'on', '--reason', 'A leak'])
  expect(await run(['apply', change.id])).toMatchObject({ code: 1, stderr: expect.stringMatching(/A leak/) })
  await run(['incident', 'off'])

  const input = '\uFEFFpathRules:\r\n  - { glob: ".github/**", effect: deny, reason: Frozen. }\r\n'
  expect((await json(['policy', 'simulate', '-'], { input })).value.changes).toMatchObject([
    { after: { mode: 'blocked' } },
  ])
  expect((await run(['policy', 'set', '-', '--project', folder], { input })).code).toBe(0)
  expect(await run(['apply', change.id])).toMatchObject({ code: 1, stderr: expect.stringMatching(/Frozen/) })
})

test('real actors need their passphrase or a token', async () => {
  const { json, run } = commandLine()
  expect(
    (await run(['actor', 'add', 'ops', '--role', 'admin'], { input: 'four plain words here\n' })).code,
  ).toBe(0)
  expect(await run(['policy', 'show', '--as', 'ops'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/passphrase/),
  })
  const { value } = await json(['token', 'create', '--for', 'ops', '--as', 'ops'], {
    env: { COUNTERSIGN_PASSPHRASE: 'four plain words here' },
  })
  expect(
    (await json(['policy', 'show'], { env: { COUNTERSIGN_TOKEN: value.token } })).value.approvalFrom,
  ).toBe(70)
})

test('anyone changes their own passphrase, given the current one', async () => {
  const { run } = commandLine()
  const as = (passphrase: string, input = '') => ({ input, env: { COUNTERSIGN_PASSPHRASE: passphrase } })
  await run(['actor', 'add', 'ops', '--role', 'admin'], { input: 'four plain words here\n' })
  await run(
    ['actor', 'add', 'qa', '--role', 'viewer', '--as', 'ops'],
    as('four plain words here', 'the first of mine\n'),
  )
  expect(
    await run(['actor', 'passphrase', '--as', 'qa'], as('the first of mine', 'the second of mine\n')),
  ).toMatchObject({ code: 0 })
  expect((await run(['incident', '--as', 'qa'], as('the first of mine'))).code).toBe(1)
  expect((await run(['incident', '--as', 'qa'], as('the second of mine'))).code).toBe(0)
})

test('a package.json that does not parse is named as the reason for having no tests', async () => {
  const folder = tempFolder({
    'package.json': '{\n  "scripts": { "test": "mocha" },\n}',
    'a.js': 'export {}\n',
  })
  const { stdout } = await commandLine().run(['review', folder])
  expect(stdout).toMatch(/package\.json is not valid JSON \(line 3 column 1\)\..*--test-command/)
})

test('an empty list in a subfolder points to the project around it', async () => {
  const { run } = commandLine()
  const folder = tempFolder({ 'src/a.js': '' })
  await run(['trust', folder])
  const { stdout } = await run(['list'], { cwd: join(folder, 'src') })
  expect(stdout).toContain(`No changes in src. It lies inside ${folder},`)
})

test('an export verifies on another computer, until a byte changes', async () => {
  const { run, home } = commandLine()
  await run(['incident', 'on', '--reason', 'A leak'])
  await run(['audit', 'export', '--format', 'jsonl', '--out', 'log.jsonl'])
  const file = join(home, 'log.jsonl')
  const stranger = commandLine()
  expect(await stranger.run(['audit', 'verify', file])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Signer: [0-9a-f]{64}/),
  })
  expect(readTree(stranger.home)).toEqual({})
  writeFileSync(file, readFileSync(file, 'utf8').replace('A leak', 'A leaf'))
  expect((await stranger.run(['audit', 'verify', file])).code).toBe(1)
})

test('the JSON of a policy can be edited and set again', async () => {
  const { json } = commandLine()
  const { value } = await json(['policy', 'show'])
  const input = JSON.stringify({ ...value, maxFiles: 3 })
  expect((await json(['policy', 'set', '-'], { input })).value).toMatchObject({
    version: 1,
    maxFiles: 3,
    pathRules: value.pathRules,
  })
})

test('the history of a project without a policy of its own says so', async () => {
  const { stdout } = await commandLine().run(['policy', 'history', '--project', tempFolder()])
  expect(stdout).toBe('This project has never had a policy of its own.\n')
})

test("an export takes its format from the file's ending", async () => {
  const { value } = await commandLine().json(['audit', 'export', '--out', 'log.CSV'])
  expect(value.format).toBe('csv')
})

test('a suite that stops before any test says why, and a report that fails does not lose the run', async () => {
  const { json, home } = commandLine()
  const folder = tempFolder({
    ...maths,
    'maths.js': "throw new RangeError('no config')\n" + 'export const add = 1, half = 2\n',
  })
  const { code, value } = await json([
    'review',
    folder,
    '--no-fix',
    '--report',
    'new/report.md',
    '--sarif',
    folder,
  ])
  expect(code).toBe(1)
  expect(value.notices).toContainEqual({
    code: 'baseline_broken',
    message: expect.stringMatching(/maths\.test\.js stops with "\w+Error: /),
  })
  expect(readFileSync(join(home, 'new/report.md'), 'utf8')).toContain('No test runs')
})

test("a patch's text can't steer the terminal", async () => {
  const { json, run } = commandLine()
  const input = patchOf({}, { 'a.js': 'export const a = 1 // \x1b[2K\x1b[1Ahidden\n' })
  const { value } = await json(['propose', tempFolder(), '--patch', '-', '--no-verify'], { input })
  const { stdout } = await run(['show', value.id])
  expect(stdout).toContain('hidden')
  expect(stdout).not.toContain('\x1b')
})

test.each([
  [['reviw'], 2, /neither a command nor a folder/],
  [['review', '--time-limit', 'soon'], 2, /must be a number/],
  [['propose'], 2, /--patch FILE or --git/],
  [['policy', 'roll-back', 'last'], 2, /whole number/],
  [['audit', 'list', '--limit', '1.5'], 2, /whole number/],
  [['incident', 'maybe'], 2, /on, off/],
  [['review', 'nowhere'], 1, /nowhere/],
  [['show', 'abcdef'], 1, /abcdef/],
  [['task', 'do it', '..'], 1, /needs a model/],
])('%j exits %i with the cause', async (args, code, message) => {
  const result = await commandLine().run([...args, '--json'])
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) })
  expect(JSON.parse(result.stdout).error.message).toMatch(message)
})

test('model --escalate-to alone adds to the saved model, and needs one', async () => {
  const server = await startModelServer(() => 'OK')
  onTestFinished(() => server.close())
  const { json } = commandLine()
  expect(await json(['model', '--escalate-to', 'large'])).toMatchObject({
    code: 1,
    value: { error: { message: expect.stringContaining('No model is set') } },
  })
  await json(['model', '--base-url', server.baseUrl, '--model', 'small'])
  await json(['model', '--escalate-to', 'large'])
  expect((await json(['model'])).value).toMatchObject({ model: 'small', escalationModel: 'large' })
})
