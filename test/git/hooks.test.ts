import { spawnSync } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pushedWork } from '../../src-main/project/hooks/pushed.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { cleanEnvironment, runCommand } from '../support/processes.ts'
import { commit, git } from '../support/service.ts'
import { onTopic, writeHook } from './support.ts'

const posix = test.skipIf(process.platform === 'win32')

function withRemote(top: string) {
  const remote = tempFolder()
  git(remote, 'init', '-q', '--bare')
  git(top, 'remote', 'add', 'origin', remote)
  git(top, 'push', '-q', 'origin', 'main')
}

const logs = (name: string) => `echo ${name} $(basename "$0") $(cut -d ' ' -f 1) >> .git/ran`

const setUps = {
  'no hook': () => {},
  'a shell script': (top) => writeHook(top, '.git/hooks/pre-push', `${logs('theirs')}\nexit 0`),
  'a link': (top) => {
    writeHook(top, '.git/linked-hook', logs('theirs').replace('$(basename "$0")', 'pre-push'))
    symlinkSync('../linked-hook', join(top, '.git/hooks/pre-push'))
  },
  "husky's script": (top) => {
    git(top, 'config', 'core.hooksPath', '.husky/_')
    writeHook(top, '.husky/_/pre-push', '. "$(dirname "$0")/h"')
    writeFiles(top, { '.husky/_/h': 'sh -e .husky/pre-push "$@"\n', '.husky/pre-push': logs('theirs') })
  },
}

posix.each(Object.keys(setUps))(
  'beside %s, both run with the same input, and removal restores it',
  async (kind) => {
    const { top, path, call } = await onTopic({ 'lefthook.yml': '' })
    withRemote(top)
    setUps[kind](top)
    const ofHooks = () =>
      Object.entries(readTree(top)).filter(([file]) => /hook|husky|config|exclude/.test(file))
    const before = ofHooks()
    const command = `sh -c '${logs('ours').replaceAll("'", '"')}; exit 1' pre-push`
    for (const _twice of [1, 2]) await call('hook.install', { path, name: 'pre-push', command })
    expect(spawnSync('git', ['push', 'origin', 'topic'], { cwd: top }).status).toBe(1)
    const ran = [...(kind === 'no hook' ? [] : ['theirs']), 'ours'].map(
      (name) => `${name} pre-push refs/heads/topic\n`,
    )
    expect(readFileSync(join(top, '.git/ran'), 'utf8')).toBe(ran.join(''))
    await call('hook.remove', { path, name: 'pre-push' })
    expect(ofHooks()).toEqual(before)
  },
)

test('a push is what it adds to the remote', async () => {
  const { top } = await onTopic()
  const [zero, id] = ['0'.repeat(40), (ref: string) => git(top, 'rev-parse', ref).trim()]
  const push = (ref: string, old = zero) =>
    pushedWork(top, `refs/heads/${ref} ${id(ref)} refs/heads/${ref} ${old}\n`)
  commit(top, { 'c.txt': '1' })
  expect(await push('main')).toMatchObject([{ work: null }])
  expect(await push('topic')).toMatchObject([{ branch: 'topic', work: { base: { commit: id('main') } } }])
  withRemote(top)
  git(top, 'push', '-q', 'origin', 'topic')
  expect([
    await push('topic'),
    await pushedWork(top, `(delete) ${zero} refs/heads/topic ${id('topic')}\n`),
  ]).toEqual([[], []])
  commit(top, { 'c.txt': '2' })
  expect(await push('topic', id('topic~'))).toMatchObject([{ work: { base: { commit: id('topic~') } } }])
})

posix(
  'the hooks prove what git takes, whatever else the folder holds',
  async () => {
    const { top, home, call, projectId, approve, commitOf, events } = await onTopic(maths)
    withRemote(top)
    const env = cleanEnvironment({ COUNTERSIGN_HOME: home })
    const run = (...args: string[]) => spawnSync('git', args, { cwd: top, env, encoding: 'utf8' })
    for (const hook of ['pre-commit', 'pre-push'])
      await runCommand(['hooks', 'install', hook], env, { cwd: top })

    // With -a, git commits from an index that it has not put in place yet.
    writeFiles(top, { 'maths.js': mathsWith(breakWhole) })
    expect(run('commit', '-am', 'Break')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Regressed .*truncates/),
    })
    git(top, 'commit', '-qam', 'Break', '--no-verify')
    git(top, 'switch', '-qc', 'fix', 'main')
    writeFiles(top, { 'maths.js': mathsWith(fixAdd) })
    expect(run('push', 'origin', 'topic')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Regressed .*truncates/),
    })

    await commitOf(await approve(await call('work.prove', { projectId })))
    expect(run('push', 'origin', 'fix').status).toBe(0)
    expect(await events({ action: 'change.proposed' })).toHaveLength(2)
  },
  240_000,
)
