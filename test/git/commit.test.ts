import { chmodSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { commit, git, patchOf } from '../support/service.ts'
import { numbered, onTopic, writeHook } from './support.ts'

const posix = test.skipIf(process.platform === 'win32')
const changedLines = (top: string, ...args: string[]) => git(top, ...args, '-U0').match(/^[+-](?![+-]).*/gm)
const stateOf = (top: string) => [
  git(top, 'rev-parse', 'HEAD'),
  git(top, 'ls-files', '--stage'),
  git(top, 'diff'),
]

posix('the commit holds the proved bytes, and what was staged or edited since stays so', async () => {
  const { top, swap, read, approved, commitOf, verify, events } = await onTopic({
    'old name.txt': numbered.toUpperCase(),
    'run.sh': 'true\n',
    'gone.txt': 'gone\n',
  })
  swap('line 2.', 'two')
  git(top, 'add', 'a.txt')
  swap('line 12.', 'twelve')
  git(top, 'mv', 'old name.txt', 'néw.txt')
  chmodSync(join(top, 'run.sh'), 0o755)
  rmSync(join(top, 'gone.txt'))
  writeFiles(top, { 'image.bin': new Uint8Array([0, 1]) })
  const change = await approved()
  const proved = read('a.txt')
  swap('line 20.', 'staged later')
  writeFiles(top, { 'b.txt': 'staged\n' })
  git(top, 'add', 'a.txt', 'b.txt')
  swap('line 28.', 'edited later')
  const folder = read('a.txt')

  const made = await commitOf(change, 'Count in words')
  expect(made).toMatchObject({ branch: 'topic', files: 6, change: { status: 'applied' }, notes: [] })
  expect(git(top, 'log', '-1', '--format=%an|%cn|%s')).toBe('Ann Author|Ann Author|Count in words\n')
  expect([git(top, 'show', 'HEAD:a.txt'), read('a.txt')]).toEqual([proved, folder])
  expect(git(top, 'status', '--short')).toBe('MM a.txt\nM  b.txt\n')
  expect(changedLines(top, 'diff', '--cached')).toEqual(['-line 20.', '+staged later', '-b', '+staged'])
  expect(await verify(made)).toMatchObject({
    covered: true,
    demoIdentity: true,
    changes: [{ approvers: ['lead'] }],
  })
  expect((await events({ changeId: change.id })).map(({ action }) => action)).toEqual(
    expect.arrayContaining(['change.signed', 'apply.done', 'commit.made']),
  )
  await expect(commitOf(change)).rejects.toThrow('already committed and signed')
})

test("an applied change is committed without the user's own edits to the same file", async () => {
  const { top, path, call, swap, read, approve, commitOf, verify } = await onTopic({ '.gitignore': '.env\n' })
  swap('line 2.', 'mine')
  const propose = (before, after) =>
    call('change.propose', { path, patch: patchOf(before, after), verify: false })
  const apply = ({ id }) => call('change.apply', { changes: [{ id }] })
  const change = await propose(
    { 'a.txt': read('a.txt') },
    { 'a.txt': read('a.txt').replace('line 20.', 'theirs') },
  )
  await expect(commitOf(change)).rejects.toThrow('needs 1 approval')
  await approve(change)
  await expect(commitOf(change)).rejects.toThrow('not in the folder yet')
  await apply(change)
  const made = await commitOf(change)
  expect(changedLines(top, 'diff', 'main', 'HEAD')).toEqual(['-line 20.', '+theirs'])
  expect(changedLines(top, 'diff')).toEqual(['-line 2.', '+mine'])
  expect((await verify(made)).covered).toBe(true)

  const ignored = await approve(await propose({}, { '.env': 'A=1\n' }))
  await apply(ignored)
  await expect(commitOf(ignored)).rejects.toThrow('git ignores .env')
})

test('committed work is signed by a new commit, with whatever was not committed yet', async () => {
  const { top, swap, signWork, verify } = await onTopic()
  swap('line 2.', 'first try')
  commit(top, { 'b.txt': 'changed my mind\n' }, 'Start on it')
  swap('first try', 'two')
  writeFiles(top, { 'b.txt': 'b\n' })
  const rest = await signWork()
  expect(git(top, 'status', '--short')).toBe('')
  expect(await verify(rest)).toMatchObject({ covered: true, files: 1 })

  commit(top, { 'c.txt': 'c\n' })
  const published = git(top, 'rev-parse', 'HEAD')
  expect((await verify(rest)).uncovered).toMatchObject([{ path: 'c.txt' }])
  const made = await signWork()
  expect([made.files, git(top, 'rev-parse', 'HEAD~')]).toEqual([0, published])
  expect(made.change.reason).not.toContain('Countersign-Statement')
  for (const range of ['main..HEAD', 'HEAD~2..HEAD']) expect((await verify(made, range)).covered).toBe(true)
})

posix(
  'a hook that fails or alters the bytes, or a signer that fails, leaves everything as it was',
  async () => {
    const { top, swap, approved, commitOf, events, verify } = await onTopic()
    const hooks = tempFolder()
    git(top, 'config', 'core.hooksPath', hooks)
    swap('line 2.', 'two')
    const change = await approved()
    writeFiles(top, { 'b.txt': 'staged\n' })
    git(top, 'add', 'b.txt')
    const before = stateOf(top)

    writeHook(hooks, 'pre-commit', 'exit 1')
    await expect(commitOf(change)).rejects.toThrow('pre-commit hook failed')
    writeHook(hooks, 'pre-commit', 'echo stamp > stamp.txt; git add stamp.txt')
    await expect(commitOf(change)).rejects.toThrow('altered stamp.txt, so nothing was committed or signed')
    writeHook(hooks, 'pre-commit', 'test "$(git diff --cached --name-only)" = a.txt')
    writeHook(hooks, 'commit-msg', 'grep -q "^fix: " "$1" && printf "\\nChange-Id: I1\\n" >> "$1"')
    await expect(commitOf(change)).rejects.toThrow('commit-msg hook failed')
    expect(await events({ action: 'change.signed' })).toEqual([])
    git(top, 'config', 'commit.gpgSign', 'true')
    git(top, 'config', 'gpg.format', 'ssh')
    git(top, 'config', 'user.signingKey', join(hooks, 'key'))
    await expect(commitOf(change, 'fix: two')).rejects.toThrow('commit-tree failed')
    expect(stateOf(top)).toEqual(before)
    expect(readdirSync(join(top, '.git')).filter((name) => /countersign|lock/.test(name))).toEqual([])

    // A signing program as git calls it, since a machine may have neither gpg nor ssh-keygen.
    writeHook(
      hooks,
      'sign',
      'for file; do :; done; printf -- "-----BEGIN SSH SIGNATURE-----\\nx\\n-----END SSH SIGNATURE-----\\n" > "$file.sig"',
    )
    git(top, 'config', 'gpg.ssh.program', join(hooks, 'sign'))
    writeHook(hooks, 'post-commit', 'git log -1 --format=%B > "$0.saw"')
    const made = await commitOf(change, 'fix: two')
    expect(git(top, 'cat-file', 'commit', 'HEAD')).toContain('gpgsig -----BEGIN SSH SIGNATURE')
    expect(git(top, 'log', '-1', '--format=%(trailers:keyonly)').trim()).toBe(
      'Change-Id\nCountersign-Statement',
    )
    expect(readTree(hooks)['post-commit.saw']).toMatch(/^fix: two\n(.{0,72}\n){10,}$/)
    expect((await verify(made)).covered).toBe(true)
  },
)

test('work that has left the folder, and any commit during an incident, is refused', async () => {
  const { top, call, swap, approved, commitOf } = await onTopic()
  swap('line 2.', 'two')
  const change = await approved()
  await call('incident.set', { enabled: true })
  await expect(commitOf(change)).rejects.toThrow('Incident mode')
  await call('incident.set', { enabled: false })
  git(top, 'restore', 'a.txt')
  await expect(commitOf(change)).rejects.toThrow('no longer holds')
})

posix('line ends and filters are as git add leaves them, for a subfolder of a linked worktree', async () => {
  const { top, call, approve, commitOf, verify } = await onTopic({
    'app/lf.txt': 'a\nb\n',
    'app/crlf.txt': 'a\r\nb\r\n',
    'app/x.id': '$Id$\n',
    'app/x.tidy': 'a\n',
    '.gitattributes': '*.id ident\n*.tidy filter=tidy\n',
  })
  git(top, 'config', 'core.autocrlf', 'true')
  git(top, 'config', 'core.safecrlf', 'false')
  git(top, 'config', 'filter.tidy.clean', "sed '/^output/d'")
  const linked = join(tempFolder(), 'linked')
  git(top, 'worktree', 'add', '-qb', 'other', linked)
  const { id: projectId, path } = await call('project.trust', { path: join(linked, 'app'), trusted: true })
  const signWork = async () => commitOf(await approve(await call('work.prove', { projectId, path })))
  writeFiles(path, { 'lf.txt': 'a\r\nc\r\n', 'crlf.txt': 'a\r\nc\r\n', 'x.tidy': 'b\r\noutput\r\n' })
  writeFiles(path, { 'x.id': `${readTree(path)['x.id']}more\r\n`, '../b.txt': 'outside\r\n' })
  await expect(signWork()).rejects.toThrow('A git filter changes app/x.tidy')

  writeFiles(path, { 'x.tidy': 'b\r\n' })
  const made = await signWork()
  expect(['lf', 'crlf'].map((name) => git(top, 'show', `other:app/${name}.txt`))).toEqual([
    'a\nc\n',
    'a\r\nc\r\n',
  ])
  expect(git(linked, 'status', '--short')).toBe(' M b.txt\n')
  expect(await verify(made, 'main..other')).toMatchObject({ covered: true, files: 4 })
  commit(linked)
  expect((await verify(made, 'main..other')).uncovered).toMatchObject([{ path: 'b.txt' }])
  expect(await verify(made, 'main..other', path)).toMatchObject({ covered: true, outside: 1 })
})
