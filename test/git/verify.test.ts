import { execFileSync, execSync } from 'node:child_process'
import { chmodSync, existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { editDigest } from '../../src-main/core/statement/edit-digest.ts'
import { envelopesIn } from '../../src-main/core/statement/trailer.ts'
import { needs } from '../runners/project.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { skipPostgres } from '../support/postgres.ts'
import { runCommand } from '../support/processes.ts'
import { commit, git, openTestService } from '../support/service.ts'
import { startTeam } from '../support/team-gate.ts'
import { numbered, onTopic } from './support.ts'

const messageOf = (top: string, ref = 'HEAD') => git(top, 'log', '-1', '--format=%B', ref)

test('a signature survives a rebase, a merge, a squash and a clone, and is checked with no store', async () => {
  const { top, swap, signWork, verify } = await onTopic({ 'old.txt': numbered.toUpperCase() })
  swap('line 10.', 'ten')
  git(top, 'mv', 'old.txt', 'new.txt')
  const made = await signWork()
  swap('b', 'bee', 'b.txt')
  commit(top)
  await signWork()
  git(top, 'switch', '-q', 'main')
  swap('line 1.\n', 'a heading\nline 1.\n')
  swap('line 12.', 'two lines away')
  swap('LINE 5.', 'five', 'old.txt')
  commit(top)
  git(top, 'switch', '-qc', 'squashed')
  git(top, 'merge', '-q', '--squash', 'topic')
  git(top, 'commit', '-q', '--no-edit')
  git(top, 'rebase', '-q', 'main', 'topic')
  git(top, 'switch', '-qc', 'merged', 'main')
  commit(top, { 'c.txt': 'c\n' })
  git(top, 'branch', 'later-main')
  git(top, 'merge', '-q', '--no-edit', 'topic')
  for (const range of ['main..topic', 'main..squashed', 'later-main..merged'])
    expect(await verify(made, range)).toMatchObject({ covered: true, files: 4 })

  const [clone, home] = [tempFolder(), join(tempFolder(), 'none')]
  git(clone, 'clone', '-q', '--no-local', top, '.')
  const args = ['verify-range', 'origin/main..origin/topic', clone, '--signer', made.signer]
  const { code, stdout } = await runCommand(args, { COUNTERSIGN_HOME: home })
  expect([code, existsSync(home)]).toEqual([0, false])
  expect(stdout).toContain('untested, approved by lead, under demo identity')
})

test('each way of carrying a statement to other content fails', async () => {
  const { top, swap, signWork, verify } = await onTopic()
  swap('line 10.', 'ten')
  writeFiles(top, { 'c.txt': 'c\n' })
  const made = await signWork()
  const message = messageOf(top)
  async function after(damage: () => void) {
    git(top, 'reset', '-q', '--hard', made.commit)
    damage()
    const { covered, uncovered, rejected } = await verify(made)
    return covered
      ? 'covered'
      : [...uncovered.map(({ path }) => path), ...rejected.map(({ kind }) => kind)].join()
  }
  const amended = (edit: () => void, text = message) =>
    after(() => {
      edit()
      git(top, 'add', '-A')
      git(top, 'commit', '-q', '--amend', '-m', text)
    })
  expect(await amended(() => {}, message.replace(/^.*/, 'Reworded'))).toBe('covered')
  expect(await amended(() => swap('line 20.\n', 'line 20.\nslipped in\n'))).toBe('a.txt,c.txt,other-edits')
  expect(await amended(() => swap('ten\nline 11.\n', 'line 11.\nten\n'))).toBe('a.txt,c.txt,other-edits')
  expect(await amended(() => git(top, 'rm', '-q', 'c.txt'))).toBe('a.txt,other-edits')
  expect(await amended(() => writeFiles(top, { 'd.txt': '' }))).toBe('d.txt')
  expect(await amended(() => {}, message.replace(/(\n \S+\n )(\w{4})/, '$1AAAA'))).toBe('a.txt,c.txt,damaged')
  if (process.platform !== 'win32')
    expect(await amended(() => chmodSync(join(top, 'c.txt'), 0o755))).toBe('a.txt,c.txt,other-edits')
  expect(await after(() => commit(top, { 'b.txt': 'other\n' }, message))).toBe('b.txt,repeated')
  expect(
    await after(() => {
      git(top, 'switch', '-q', 'main')
      commit(top, { 'b.txt': 'a fix\n' })
      git(top, 'switch', '-q', 'topic')
      git(top, 'merge', '-q', '--no-edit', '-s', 'ours', 'main')
    }),
  ).toBe('b.txt')
  expect(await verify({ signer: 'f'.repeat(64) }, `main..${made.commit}`)).toMatchObject({
    covered: false,
    rejected: [{ kind: 'other-signer', problem: expect.stringContaining(made.signer) }],
  })
  await expect(verify({ signer: '' })).rejects.toThrow('64 hexadecimal digits')
})

test('work that was proved against an older commit does not sign the reversal of a later one', async () => {
  const { top, swap, approved, commitOf, verify } = await onTopic()
  swap('line 2.', 'a fix')
  commit(top)
  git(top, 'branch', '-f', 'main')
  writeFiles(top, { 'a.txt': numbered.replace('line 20.', 'twenty') })
  const made = await commitOf(await approved('since', 'HEAD~'))
  expect((await verify(made)).uncovered).toMatchObject([{ path: 'a.txt' }])
})

test('an edit is bound to its place, even among lines that look alike', () => {
  const body = (name: string, guard = '') =>
    `function ${name}() {\n  a()\n  b()\n  c()\n  d()\n${guard}  e()\n  f()\n  g()\n  h()\n}\n`
  const digest = (before: string, after: string) =>
    editDigest([
      { path: 'a.js', from: null, before: bytesOf(before), after: bytesOf(after), executable: null },
    ])
  const [old, guarded] = [body('pay') + body('view'), body('pay', '  check()\n') + body('view')]
  expect(digest(old + 'more()\n', guarded + 'more()\n')).toBe(digest(old, guarded))
  expect(digest(old, body('pay') + body('view', '  check()\n'))).not.toBe(digest(old, guarded))
  expect(digest(old, guarded.replace('  check', 'check'))).not.toBe(digest(old, guarded))
})

const VERIFY_WITH_LIBRARY = `
import json, sys
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey
envelope = Envelope.from_dict(json.load(sys.stdin))
public = json.loads(envelope.payload)["predicate"]["publicKey"]
envelope.verify([SSlibKey(sys.argv[1], "ed25519", "ed25519", {"public": public})], 1)
print(envelope.payload.decode())`

test("in-toto's own library verifies the envelope, which holds no source or local path", async (context) => {
  needs(context, 'in-toto', 'in-toto-verify --version')
  const python = join(dirname(execSync('command -v in-toto-verify').toString()), 'python3')
  const { top, swap, signWork } = await onTopic()
  swap('line 10.', 'tangerine')
  const { signer, change } = await signWork()
  const input = git(top, 'log', '-1', '--format=%(trailers:key=Countersign-Statement,valueonly)').replace(
    /\s/g,
    '',
  )
  const verified = (envelope: string) =>
    execFileSync(python, ['-c', VERIFY_WITH_LIBRARY, signer], {
      input: envelope,
      stdio: 'pipe',
    }).toString()
  const payload = verified(input)
  expect(JSON.parse(payload)).toMatchObject({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: 'a.txt' }],
    predicate: {
      change: { digest: change.digest },
      approvals: [{ actor: 'lead' }],
      policy: { approvalsNeeded: 1 },
    },
  })
  for (const text of ['tangerine', 'line 9', top]) expect(payload).not.toContain(text)
  const forged = Buffer.from(payload.trim().replace('"lead"', '"boss"')).toString('base64')
  expect(() => verified(JSON.stringify({ ...JSON.parse(input), payload: forged }))).toThrow(
    'VerificationError',
  )
})

test.skipIf(skipPostgres)('on a team the server signs, and only the approved edits', async () => {
  const team = await startTeam()
  const { service } = await openTestService()
  const actor = await service.connect({ url: team.url, token: team.tokens.developer }, 'cli', null)
  const call = (name, input) => service.call(name, input, { actor, door: 'cli' })
  const { top, swap, approved, commitOf, verify } = await onTopic(
    {},
    { call, as: (id) => (name, input) => team.api(id).call(name, input) },
  )
  swap('line 10.', 'ten')
  const change = await approved()
  const head = git(top, 'rev-parse', 'HEAD').trim()
  const [before, after] = [numbered, numbered.replace('line 10.', 'eleven')].map((text) => btoa(text))
  const other = {
    id: change.id,
    digest: change.digest,
    prefix: '',
    git: { root: null, base: head, parent: head },
  }
  for (const converted of [false, true])
    await expect(
      call('gate.sign', { ...other, files: [{ path: 'a.txt', before, after, converted }] }),
    ).rejects.toThrow("can't be signed")

  const made = await commitOf(change)
  expect([made.signer]).toEqual((await call('audit.verify', {})).signers)
  expect(JSON.parse(envelopesIn(messageOf(top))[0]).signatures[0].keyid).toBe(made.signer)
  expect(await verify(made)).toMatchObject({ covered: true, demoIdentity: false })
  expect((await call('range.verify', { path: top, range: 'main..HEAD' })).covered).toBe(true)
})
