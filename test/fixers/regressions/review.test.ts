import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runText } from '../../../src-main/clients/cli/run-text.ts'
import { tempFolder, writeFiles } from '../../support/folders.ts'
import { commit, git, openTestService, repository, serviceWithModel } from '../../support/service.ts'

const manifest = { 'package.json': '{"scripts":{"test":"node --test"}}' }

/** One test for each name, which compares an expression with a value. */
const tests = (cases: Record<string, [string, unknown]>) => ({
  'lib.test.js': [
    "const { test } = require('node:test')",
    "const assert = require('node:assert')",
    "const lib = require('./lib.js')",
    ...Object.entries(cases).map(
      ([name, [call, value]]) => `test('${name}', () => assert.equal(${call}, ${JSON.stringify(value)}))`,
    ),
    '',
  ].join('\n'),
})

const lib = (functions: Record<string, string>) =>
  Object.entries(functions)
    .map(([name, body]) => `exports.${name} = (text) => {\n  return ${body}\n}\n`)
    .join('\n')

const good = { shout: 'text.toUpperCase()', tidy: 'text.trim()', size: 'text.length' }
const [shouts, tidies]: [string, unknown][] = [
  ["lib.shout('a')", 'A'],
  ["lib.tidy(' a ')", 'a'],
]
const start = { ...manifest, 'lib.js': lib(good), ...tests({ shouts, tidies }) }
const head = (root: string) => git(root, 'rev-parse', 'HEAD').trim()

async function reviewed(path: string, input = {}, opening = openTestService()) {
  const service = await opening
  await service.call('project.trust', { path, trusted: true })
  await service.call('settings.set', { engines: { lint: false } })
  const run = await service.run('run.review', { path, ...input })
  const applyAll = () =>
    service.call('change.apply', { changes: run.changes.map(({ id, digest }) => ({ id, digest })), path })
  const found = (run.regressions ?? []).map(({ commit: made, tests: names, undoing }) => [
    made?.id ?? null,
    names.map((name) => name.replace('lib.test.js > ', '')),
    undoing.kind,
  ])
  return { ...service, run, found, applyAll }
}

describe('a review of a project with a history', () => {
  test('takes back one hunk of a commit and one uncommitted edit, from code that has moved since', async () => {
    const root = repository(start)
    commit(
      root,
      { 'lib.js': lib({ ...good, shout: 'text + text', size: '[...text].length' }) },
      'Count characters',
    )
    const culprit = head(root)
    const moved = { ...good, shout: 'text + text // loudly', size: '[...text].length' }
    commit(root, { 'lib.js': "module.exports = require('./words.js')\n", 'words.js': lib(moved) }, 'Move')
    writeFiles(root, { 'words.js': lib({ ...moved, tidy: 'String(text)' }) })
    const state = () =>
      git(root, 'count-objects') + git(root, 'reflog') + git(root, '--no-optional-locks', 'status', '-s')
    const before = state()

    const { run, found, applyAll, call } = await reviewed(root)
    expect(found).toEqual([
      [null, ['tidies'], 'proposed'],
      [culprit, ['shouts'], 'proposed'],
    ])
    expect(state()).toBe(before)
    for (const change of run.changes)
      expect(change).toMatchObject({
        proof: 'proven',
        author: { name: 'Found by search' },
        decision: { mode: 'warning' },
      })
    expect(run.changes[1].title).toBe(`Take back 1 hunk of commit ${culprit.slice(0, 7)} "Count characters"`)
    expect(run.changes[1].reason).toContain('This takes back an edit by Test')
    for (const text of [runText(run), await call('run.report', { id: run.id, format: 'markdown' })])
      expect(text).toContain(`began to fail with commit ${culprit.slice(0, 7)}`)
    await applyAll()
    expect(readFileSync(join(root, 'words.js'), 'utf8')).toBe(
      lib({ ...moved, shout: 'text.toUpperCase() // loudly' }),
    )
  })

  test('looks inside a merge and past commits that do not load, for a newer test in a subfolder', async () => {
    const inApp = (files: object) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text]))
    const root = repository(inApp({ ...start, ...tests({ tidies }) }))
    git(root, 'switch', '-qc', 'side')
    commit(root, inApp({ 'lib.js': `${lib(good)}}\n` }), 'Begin')
    commit(root, inApp({ 'lib.js': `${lib({ ...good, shout: 'text + text' })}}\n` }), 'Go on')
    const culprit = head(root)
    commit(root, inApp({ 'lib.js': lib({ ...good, shout: 'text + text' }) }), 'Finish')
    git(root, 'switch', '-q', 'main')
    commit(root, { 'other/file.js': '1\n' })
    git(root, 'merge', '-q', '--no-ff', '-m', 'Merge', 'side')
    commit(root, inApp(tests({ tidies, shouts })), 'Add a test')

    const { found, run } = await reviewed(join(root, 'app'))
    expect(found).toEqual([[culprit, ['shouts'], 'proposed']])
    expect(run.regressions[0]).toMatchObject({ orLater: 0, hunks: [{ path: 'lib.js', from: 2, to: 2 }] })
  })

  test('blames no code for a new red test or a changed expectation, and says when a clone is shallow', async () => {
    const origin = repository(start)
    commit(origin, { 'lib.js': lib({ ...good, size: '+text.length' }) })
    commit(origin, { 'lib.js': lib({ ...good, size: '[...text].length' }) })
    const root = tempFolder()
    git(root, 'clone', '-q', '--depth=2', `file://${origin}`, '.')
    writeFiles(root, tests({ shouts: [shouts[0], 'A!'], tidies, whispers: ["lib.whisper('A')", 'a'] }))

    const { run, found } = await reviewed(root, { repair: false })
    expect(found).toEqual([])
    expect(run.summary).toMatch(/No regression was found behind 2 failures.* shallow/)
  })

  test('takes back two edits that each fail a bare script, and not the edit to that script', async () => {
    const check = (word: string) => `[ "$(cat a.txt b.txt)" = "$(printf 'one\\n${word}')" ]\n`
    const root = repository({ 'verify.sh': check('two'), 'a.txt': 'one\n', 'b.txt': 'two\n', 'lib.js': '\n' })
    commit(root, { 'a.txt': 'uno\n', 'c.txt': 'tres\n' }, 'First\u001b[1m')
    const first = head(root)
    commit(root, { 'b.txt': 'dos\n', 'd.txt': 'cuatro\n' }, 'Second')

    const { run, found, applyAll } = await reviewed(root, { testCommand: 'sh verify.sh' })
    expect(found).toEqual([[first, ['sh verify.sh'], 'proposed']])
    expect(run.regressions[0].alsoBrokenBy).toMatchObject([{ id: head(root) }])
    expect(run.changes[0].files.map(({ path }) => path)).toEqual(['a.txt', 'b.txt'])
    await applyAll()
    commit(root, {}, 'Mend')
    writeFiles(root, { 'verify.sh': check('three') })
    const input = { testCommand: 'sh verify.sh', scope: { kind: 'uncommitted' } }
    expect((await reviewed(root, input)).run.changes).toEqual([])
  })

  test('names a deliberate edit, and leaves it and its test alone', async () => {
    const shout = "text.toUpperCase() + require('./mark.json')"
    const root = repository({ ...start, 'lib.js': lib({ ...good, shout }), 'mark.json': '""\n' })
    commit(
      root,
      { 'mark.json': '"!"\n', ...tests({ shouts, tidies, exclaims: [shouts[0], 'A!'] }) },
      'Exclaim',
    )

    const { run, found } = await reviewed(root, { scope: { kind: 'since', ref: 'HEAD~1' } })
    expect(found).toEqual([[head(root), ['shouts'], 'breaks']])
    expect(run.regressions[0].undoing.tests).toEqual(['lib.test.js > exclaims'])
    expect(run.changes).toEqual([])
  })

  test('without repair, only gives the agent the culprit; and can be turned off or run out of time', async () => {
    const root = repository(start)
    commit(root, { 'lib.js': lib({ ...good, shout: 'text + text' }) }, 'Say it twice')
    const opening = serviceWithModel(() => 'Done.')

    const { run, found, server } = await reviewed(root, {}, opening)
    expect(found).toEqual([[head(root), ['shouts'], 'not_asked']])
    expect(run).toMatchObject({ changes: [], engines: ['agent'] })
    const told = server.requests[0].messages.at(-1).content
    expect(told).toContain(`began to fail with commit ${head(root).slice(0, 7)} "Say it twice"`)
    expect(told).toContain('-  return text.toUpperCase()\n+  return text + text')

    const off = await reviewed(root, { regressions: false, repair: false })
    expect(off.found).toEqual([])
    const late = await off.call('run.review', { path: root, repair: false, timeLimitSeconds: 0.001 })
    expect((await off.call('run.wait', { id: late.id })).summary).toContain('ran out of time')
  })
})
