import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { applyEdits } from '../../src-main/project/apply.ts'
import { acquireWorkspace, cleanWorkspaces } from '../../src-main/workspace/workspaces.ts'
import {
  edit,
  never,
  raw,
  readable,
  repository,
  run,
  shown,
  snapshot,
  workspaceOf,
} from '../project/support.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'

test('holds ignored config and built output, but no caches', async () => {
  const ignored = {
    'local.json': '{}',
    'dist/a.js': '',
    '.cache/x': '',
    'tagged/CACHEDIR.TAG': '',
    '__pycache__/a.pyc': '',
  }
  const root = repository({
    '.gitignore': 'local.json\ndist\n/.cache\ntagged\n',
    'src/coverage/a.js': '',
    ...ignored,
  })
  fs.chmodSync(join(root, 'src/coverage/a.js'), 0o755)
  const workspace = await workspaceOf(root)
  expect(Object.keys(snapshot(workspace.root, { skip: '.git' })).sort()).toEqual([
    '.gitignore',
    'dist',
    'dist/a.js',
    'local.json',
    'src',
    'src/coverage',
    'src/coverage/a.js',
  ])
  expect(fs.statSync(join(workspace.root, 'src/coverage/a.js'))).toMatchObject({ nlink: 1, mode: 0o100755 })
  expect(await workspace.list()).toEqual(['.gitignore', 'src/coverage/a.js'])
})

test('a very large ignored file is linked, not copied', async () => {
  const root = tempFolder({ '.gitignore': 'data\n', 'data/big.bin': '' })
  fs.truncateSync(join(root, 'data/big.bin'), 600 * 1024 * 1024)
  const workspace = await workspaceOf(root)
  expect(fs.realpathSync(join(workspace.root, 'data/big.bin'))).toBe(join(root, 'data/big.bin'))
  expect(workspace.linkedFolders).toEqual(['data'])
})

test('edits stay in the workspace and are reported against the synced project', async () => {
  const root = tempFolder({ a: 'a', b: 'b', c: 'c' })
  const before = snapshot(root)
  const workspace = await workspaceOf(root)
  await workspace.write('a', raw('A'))
  await workspace.write('b', null)
  await workspace.write('c', raw('c'))
  await workspace.write('./new/d', raw('d'))
  expect(readable(await workspace.edits())).toEqual({ a: ['a', 'A'], b: ['b', null], 'new/d': [null, 'd'] })
  expect(await workspace.list()).toEqual(['a', 'c', 'new/d'])
  await expect(workspace.write('a/x', raw(''))).rejects.toThrow('a is not a folder')
  await expect(workspace.write('.', raw(''))).rejects.toThrow('not a file')
  await expect(workspace.setEdits([edit('../x', null, '')])).rejects.toThrow('outside the project')
  expect(snapshot(root)).toEqual(before)

  writeFiles(root, { a: 'the user, meanwhile' })
  await workspace.setEdits([])
  expect(snapshot(workspace.root)).toEqual(before)
  await workspace.sync(never)
  expect(snapshot(workspace.root)).toEqual(snapshot(root))
})

test('setEdits drops whatever a check did', async () => {
  const root = tempFolder({ a: 'a', b: 'b', 'dir/c': 'c', d: 'd', e: 'e' })
  const workspace = await workspaceOf(root)
  const edits = [edit('a', 'a', 'A'), edit('x/y', null, 'y', { mode: 0o755 })]
  await workspace.setEdits(edits)
  const [clean, hash] = [snapshot(workspace.root), await workspace.treeHash()]
  const { atime, mtime } = fs.statSync(join(workspace.root, 'b'))
  writeFiles(workspace.root, { a: 'Z', b: 'Z', 'junk/deep/z': '', 'x/extra': '' })
  fs.utimesSync(join(workspace.root, 'b'), atime, mtime)
  fs.writeFileSync(Buffer.concat([Buffer.from(`${workspace.root}/`), Buffer.from([0xff])]), '')
  fs.rmSync(join(workspace.root, 'd'))
  fs.chmodSync(join(workspace.root, 'e'), 0o755)
  fs.chmodSync(join(workspace.root, 'dir'), 0)
  await workspace.setEdits(edits)
  expect(snapshot(workspace.root)).toEqual(clean)
  expect(await workspace.treeHash()).toBe(hash)
})

test('capture takes what another program wrote, and leaves out ignored files and caches', async () => {
  const root = repository({
    '.gitignore': 'dist\n',
    a: 'a',
    b: 'b',
    run: '',
    same: 's',
    'dir/c': 'c',
    'dist/x': '',
  })
  const workspace = await workspaceOf(root)
  await workspace.write('mine', raw('1'))
  const script = `printf A > a; rm -r b dir; chmod +x run; touch same; printf 2 > mine; mkdir -p n/__pycache__ .pytest_cache
    printf n > n/new; echo > dist/x; echo > dist/y; echo > n/__pycache__/z; echo > .pytest_cache/v`
  run(workspace.root, 'sh', ['-c', script])
  expect(await workspace.capture()).toEqual([])
  const edits = await workspace.edits()
  expect(readable(edits)).toEqual({
    a: ['a', 'A'],
    b: ['b', null],
    'dir/c': ['c', null],
    mine: [null, '2'],
    'n/new': [null, 'n'],
    run: ['', ''],
  })
  expect(edits.at(-1)).toMatchObject({ baseMode: 0o644, mode: 0o755 })

  run(workspace.root, 'sh', ['-c', 'printf a > a; printf b > b; rm -r n mine; chmod -x run'])
  await workspace.capture()
  expect(readable(await workspace.edits())).toEqual({ 'dir/c': ['c', null] })
})

test('capture puts back what no change could hold, and says why', async () => {
  const root = tempFolder({ a: 'a', both: 'old', 'dir/c': 'c', guarded: 'g', fine: '' })
  const workspace = await workspaceOf(root)
  run(workspace.root, 'sh', [
    '-c',
    'rm -r a dir; mkdir a; ln -s a dir; ln -s a link; echo | tee both guarded fine',
  ])
  writeFiles(root, { both: "the user's" })
  const refused = await workspace.capture(async ({ path }) => {
    if (path === 'guarded') throw new Refusal('forbidden', 'Not that one.')
  })
  expect(Object.fromEntries(refused.map(({ path, reason }) => [path, reason]))).toEqual({
    a: expect.stringContaining('not a file'),
    both: expect.stringContaining("changed in the project's folder too"),
    dir: expect.stringContaining('not a file'),
    guarded: 'Not that one.',
    link: expect.stringContaining('symbolic link'),
  })
  expect(snapshot(workspace.root)).toEqual({ ...snapshot(root), fine: '644 \n' })
})

test('the first edits after a sync land in the folder', async () => {
  const workspace = await workspaceOf(tempFolder({ a: 'a', b: 'b' }))
  await workspace.setEdits([
    edit('a', 'a', 'A'),
    edit('b', 'b', null),
    edit('x/y', null, 'y', { mode: 0o755 }),
  ])
  expect(snapshot(workspace.root)).toEqual({ a: '644 A', x: 'folder', 'x/y': '755 y' })
})

test('links that a check plants are never followed', async () => {
  const outside = tempFolder({ a: 'secret', b: 'secret' })
  const before = snapshot(outside)
  const workspace = await workspaceOf(tempFolder({ 'dir/a': 'a', b: 'b', c: 'c' }))
  fs.rmSync(join(workspace.root, 'c'))
  fs.linkSync(join(outside, 'b'), join(workspace.root, 'c'))
  await workspace.write('c', raw('C'))
  for (const [path, target] of [
    ['dir', outside],
    ['b', join(outside, 'b')],
  ]) {
    fs.rmSync(join(workspace.root, path), { recursive: true })
    fs.symlinkSync(target, join(workspace.root, path))
  }
  for (const path of ['dir/a', 'b']) {
    await expect(workspace.read(path)).rejects.toThrow('outside the project')
    await expect(workspace.write(path, raw('x'))).rejects.toThrow('outside the project')
  }
  expect(await workspace.search('secret', { limit: 5 })).toEqual([])
  await workspace.setEdits([edit('dir/a', 'a', 'A'), edit('b', 'b', 'B')])
  expect(readable(await workspace.edits())).toEqual({ b: ['b', 'B'], 'dir/a': ['a', 'A'] })
  expect(snapshot(outside)).toEqual(before)
})

test('links inside the project lead into the workspace', async () => {
  const root = tempFolder({ 'src/a': 'a' })
  fs.symlinkSync(join(root, 'src'), join(root, 'absolute'))
  fs.symlinkSync('src/a', join(root, 'relative'))
  const workspace = await workspaceOf(root)
  await workspace.write('relative', raw('A'))
  expect(readable(await workspace.edits())).toEqual({ 'src/a': ['a', 'A'] })
  expect(fs.readFileSync(join(workspace.root, 'absolute/a'), 'utf8')).toBe('A')
})

test('the tree hash follows content and dependencies, not the path or noise', async () => {
  const files = {
    '.gitignore': '*.log\nlocal.json\n',
    a: 'a',
    b: 'b',
    run: '',
    'node_modules/p/package.json': '{"version":"1"}',
  }
  const root = tempFolder(files)
  const workspace = await workspaceOf(root)
  const hashWith = async (more) => {
    writeFiles(root, more)
    await workspace.sync(never)
    return workspace.treeHash()
  }
  const first = await workspace.treeHash()
  expect(await (await workspaceOf(tempFolder(files))).treeHash()).toBe(first)
  expect(await hashWith({ 'debug.log': 'x', 'node_modules/.cache/x': '', a: 'a' })).toBe(first)

  const edits = [
    edit('a', 'a', 'A'),
    edit('b', 'b', null),
    edit('c/d', null, 'd'),
    edit('run', '', '', { mode: 0o755 }),
  ]
  await workspace.setEdits(edits)
  const edited = await workspace.treeHash()
  await applyEdits(tempFolder(), root, 'id', edits)
  expect(await hashWith({})).toBe(edited)

  const changes = [
    { 'local.json': '' },
    { 'node_modules/q/index.js': '' },
    { 'node_modules/p/package.json': '{"version":"2"}' },
  ]
  const hashes = new Set([first, edited])
  for (const change of changes) hashes.add(await hashWith(change))
  expect(hashes.size).toBe(5)
})

test('built output that is put back looks no newer than an edit, and an edit that stays is not rewritten', async () => {
  const root = tempFolder({ '.gitignore': 'out\ntarget\n', 'Cargo.toml': '', source: 'a', out: 'a' })
  fs.utimesSync(join(root, 'out'), 1000, 1000)
  await setTimeout(30)
  const workspace = await workspaceOf(root)
  const timeOf = (path) => fs.statSync(join(workspace.root, path)).mtimeMs
  const edits = [edit('source', 'a', 'b')]
  await workspace.setEdits(edits)
  const editedAt = timeOf('source')
  writeFiles(workspace.root, { out: 'b', 'target/kept': '' })
  await workspace.setEdits(edits)
  expect([timeOf('source'), timeOf('out')]).toEqual([editedAt, 1_000_000])
  expect(fs.existsSync(join(workspace.root, 'target/kept'))).toBe(true)
})

test('a folder goes with its last file', async () => {
  const workspace = await workspaceOf(tempFolder({ 'a/b/c': '', 'a/d': '' }))
  await workspace.setEdits([edit('a/b/c', '', null)])
  expect(snapshot(workspace.root)).toEqual({ a: 'folder', 'a/d': '644 ' })
})

test('search sees edits, skips ignored files, and explains a bad pattern', async () => {
  const workspace = await workspaceOf(
    tempFolder({ '.gitignore': 'out\n', 'a.js': 'x\r\nf(1)\r\n', 'b.py': '', 'out/c.js': 'f(3)' }),
  )
  await workspace.write('b.py', raw('f(2)\n-v'))
  const paths = async (pattern, options) =>
    (await workspace.search(pattern, { limit: 9, ...options })).map(({ path }) => path)
  expect(await workspace.search('f(', { limit: 1 })).toEqual([{ path: 'a.js', line: 2, text: 'f(1)' }])
  expect(await paths(String.raw`f\(\d\)$`, { regex: true })).toEqual(['a.js', 'b.py'])
  expect(await paths('f(', { glob: '**/*.js' })).toEqual(['a.js'])
  expect(await paths('f(', { glob: '*.none' })).toEqual([])
  expect(await paths('-v')).toEqual(['b.py'])
  await expect(paths('f(', { regex: true })).rejects.toThrow('unclosed group')
})

test('a workspace is exclusive while held, and reused without copying once released', async () => {
  const [root, home] = [tempFolder({ a: 'a', b: 'b' }), tempFolder()]
  const [first, second] = [await workspaceOf(root, home), await workspaceOf(root, home)]
  expect(second.root).not.toBe(first.root)
  const { ctimeMs } = fs.statSync(join(first.root, 'b'))
  await first.write('a', raw('A'))
  await first.release()
  await expect(first.edits()).rejects.toThrow('after its release')
  const third = await workspaceOf(root, home)
  expect([third.root, shown(await third.read('a'))]).toEqual([first.root, 'a'])
  expect(fs.statSync(join(third.root, 'b')).ctimeMs).toBe(ctimeMs)
})

test('a cancelled sync can be followed by another', async () => {
  const workspace = await workspaceOf(tempFolder({ a: 'a' }))
  const controller = new AbortController()
  const syncing = workspace.sync(controller.signal)
  controller.abort(new Error('Cancelled'))
  await expect(syncing).rejects.toThrow('Cancelled')
  await workspace.sync(never)
  expect(await workspace.list()).toEqual(['a'])
})

async function holdInAnotherProcess(home, root) {
  const module = new URL('../../src-main/workspace/workspaces.ts', import.meta.url)
  const script = `const { acquireWorkspace } = await import('${module.href}')
    globalThis.held = await acquireWorkspace(process.argv[1], process.argv[2], new AbortController().signal)
    process.stdout.write(held.root); process.stdin.resume()`
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, home, root])
  onTestFinished(() => void child.kill('SIGKILL'))
  const [path] = await once(child.stdout, 'data')
  return { path: String(path), kill: () => child.kill('SIGKILL') && once(child, 'exit') }
}

test("another process's workspace is left alone until it dies", async () => {
  const [root, home] = [tempFolder({ a: 'a' }), tempFolder()]
  const other = await holdInAnotherProcess(home, root)
  await cleanWorkspaces(home)
  const mine = await workspaceOf(root, home)
  expect([mine.root === other.path, fs.existsSync(other.path)]).toEqual([false, true])
  await other.kill()
  await cleanWorkspaces(home)
  expect([fs.existsSync(other.path), fs.existsSync(mine.root)]).toEqual([false, true])
  expect((await workspaceOf(root, home)).root).toBe(other.path)
})

test('cleaning removes old and orphaned workspaces, and nothing that they link to', async () => {
  const home = tempFolder()
  const roots = [0, 1, 2].map(() => tempFolder({ 'node_modules/p/i.js': 'kept' }))
  const copies = []
  for (const root of roots) {
    const workspace = await acquireWorkspace(home, root, never)
    copies.push(workspace.root)
    await workspace.release()
  }
  run(dirname(dirname(copies[1])), 'touch', ['-t', '202001010000', 'project'])
  fs.rmSync(roots[2], { recursive: true })
  await cleanWorkspaces(home)
  expect(copies.map((copy) => fs.existsSync(copy))).toEqual([true, false, false])
  expect(fs.readFileSync(join(roots[1], 'node_modules/p/i.js'), 'utf8')).toBe('kept')
})
