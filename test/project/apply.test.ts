import * as fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { sha256 } from '../../src-main/core/bytes.ts'
import { applyEdits, planUndo } from '../../src-main/project/apply.ts'
import { rebaseEdits } from '../../src-main/project/rebase.ts'
import { journalOutcome } from '../../src-main/project/recover.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { inChild } from './in-child.ts'
import { edit, readable, snapshot, works } from './support.ts'

const undo = async (home, root, id) => applyEdits(home, root, `undo ${id}`, await planUndo(home, root, id))

test('apply then undo gives back every byte, mode and folder', async () => {
  const path = fc
    .tuple(fc.constantFrom('', 'empty/', 'é d/', 'x/y/z/'), fc.constantFrom('a', 'b.txt', '.c'))
    .map((parts) => parts.join(''))
  const bytes = fc.option(fc.uint8Array({ maxLength: 40 }), { freq: 3 })
  const mode = fc.constantFrom(0o644, 0o755, 0o600, 0o664)
  const change = fc.uniqueArray(fc.record({ path, base: bytes, next: bytes, baseMode: mode, mode }), {
    selector: (each) => each.path,
    maxLength: 6,
  })
  const holds = async (edits) => {
    const [root, home] = [tempFolder({ unrelated: 'dirty' }), tempFolder()]
    fs.mkdirSync(join(root, 'empty'))
    for (const each of edits.filter(({ base }) => base)) {
      writeFiles(root, { [each.path]: each.base })
      fs.chmodSync(join(root, each.path), each.baseMode)
    }
    const before = snapshot(root)
    await applyEdits(home, root, 'id', edits)
    const wanted = edits
      .filter(({ next }) => next)
      .map((each) => [each.path, `${each.mode.toString(8)} ${Buffer.from(each.next).toString('latin1')}`])
    const files = Object.entries(snapshot(root)).filter(([, entry]) => entry !== 'folder')
    expect(Object.fromEntries(files)).toEqual({ unrelated: '644 dirty', ...Object.fromEntries(wanted) })
    await undo(home, root, 'id')
    expect(snapshot(root)).toEqual(before)
  }
  await fc.assert(fc.asyncProperty(change, holds), { seed: 3, numRuns: 40 })
})

test('a file keeps its own mode unless the edit changes it', async () => {
  const root = tempFolder({ script: 'a', private: 'a' })
  fs.chmodSync(join(root, 'script'), 0o755)
  fs.chmodSync(join(root, 'private'), 0o600)
  await applyEdits(tempFolder(), root, 'id', [
    edit('script', 'a', 'b'),
    edit('private', 'a', 'a', { mode: 0o755 }),
  ])
  expect(snapshot(root)).toEqual({ script: '755 b', private: '700 a' })
})

test.each([
  ['a file has changed', edit('b', 'older', 'B'), 'b has just been changed'],
  ['a new file exists', edit('b', null, 'B'), 'b has just been changed'],
  ['a file is read-only', edit('locked', 'x', 'y'), 'locked: it is read-only'],
  ['a path has become a link', edit('link', 'b', 'B'), 'link now leads to b'],
  ['a path leads outside', edit('out/new', null, ''), 'outside the project'],
  ['a path is in .git', edit('.git/config', null, ''), 'inside .git'],
  ['a file is where a folder must be', edit('b/c', null, ''), 'where the file b is'],
  ['a path comes twice', edit('a', 'a', 'again'), 'path a twice'],
])('nothing is written when %s', async (_name, second, message) => {
  const [root, home, outside] = [tempFolder({ a: 'a', b: 'b', locked: 'x' }), tempFolder(), tempFolder()]
  fs.chmodSync(join(root, 'locked'), 0o444)
  fs.symlinkSync('b', join(root, 'link'))
  fs.symlinkSync(outside, join(root, 'out'))
  const before = snapshot(root)
  await expect(applyEdits(home, root, 'id', [edit('a', 'a', 'A'), second])).rejects.toThrow(message)
  expect([snapshot(root), snapshot(outside), await journalOutcome(home, 'id')]).toEqual([before, {}, 'none'])
})

test('of several racing applies to one file, one wins, and an id is used once', async () => {
  const [root, home] = [tempFolder({ a: 'a' }), tempFolder()]
  const ids = ['1', '2', '3', '4']
  const results = await Promise.allSettled(ids.map((id) => applyEdits(home, root, id, [edit('a', 'a', id)])))
  const winners = ids.filter((_, index) => results[index].status === 'fulfilled')
  expect(winners).toEqual([readTree(root).a])
  await expect(applyEdits(home, root, winners[0], [edit('b', null, '')])).rejects.toThrow('already run')
})

test("the user's edits survive both apply and undo", async () => {
  const [root, home] = [tempFolder({ a: 'MINE\n2\n3\n', dirty: 'mine' }), tempFolder()]
  const { edits } = await rebaseEdits(root, [
    [edit('a', '1\n2\n3\n', '1\nfixed\n3\n'), edit('made/new', null, '')],
  ])
  await applyEdits(home, root, 'id', edits)
  expect(readTree(root).a).toBe('MINE\nfixed\n3\n')
  writeFiles(root, { a: 'MINE\nfixed\nLATER\n', 'made/mine': '' })
  await undo(home, root, 'id')
  expect(readTree(root)).toEqual({ a: 'MINE\n2\nLATER\n', dirty: 'mine', 'made/mine': '' })
})

test.each([
  [{ a: 'refixed\n' }, 'The same lines of a'],
  [{ new: 'more\n' }, 'new has been edited'],
  [{ gone: 'back\n' }, 'gone now exists'],
])('undo refuses to overwrite %j', async (byHand, message) => {
  const [root, home] = [tempFolder({ a: 'a\n', gone: 'g\n' }), tempFolder()]
  await applyEdits(home, root, 'id', [
    edit('a', 'a\n', 'fixed\n'),
    edit('new', null, 'n\n'),
    edit('gone', 'g\n', null),
  ])
  writeFiles(root, byHand)
  await expect(planUndo(home, root, 'id')).rejects.toThrow(message)
})

test('undo works after a move, and never restores from a damaged backup', async () => {
  const [parent, home] = [tempFolder({ 'here/a': 'a' }), tempFolder()]
  await applyEdits(home, join(parent, 'here'), 'id', [edit('a', 'a', 'A')])
  fs.renameSync(join(parent, 'here'), join(parent, 'there'))
  expect(readable(await planUndo(home, join(parent, 'there'), 'id'))).toEqual({ a: ['A', 'a'] })
  writeFiles(home, { [`backups/${sha256('a')}`]: 'rot' })
  await expect(planUndo(home, join(parent, 'there'), 'id')).rejects.toThrow('missing or damaged')
  await expect(planUndo(home, join(parent, 'there'), 'other')).rejects.toThrow('no record')
})

test('rebasing stacks changes, drops what is there already, and names the one that conflicts', async () => {
  const filler = 'filler\n'.repeat(40_000)
  const root = tempFolder({ a: `1\n2\n${filler}`, done: 'new' })
  const change = (from, to) => [edit('a', from + filler, to + filler)]
  const lists = [
    change('1\n2\n', 'one\n2\n'),
    change('1\n2\n', '1\ntwo\n'),
    change('one\n2\n', 'ONE\n2\n'),
    [edit('done', 'old', 'new')],
  ]
  expect(readable((await rebaseEdits(root, lists)).edits)).toEqual({
    a: [`1\n2\n${filler}`, `ONE\ntwo\n${filler}`],
  })
  expect(await rebaseEdits(root, [lists[0], change('1\n2\n', 'uno\n2\n')])).toMatchObject({
    conflict: { index: 1, path: 'a' },
  })
  expect((await rebaseEdits(root, [[edit('missing', 'a', 'b')]])).conflict.reason).toContain(
    'deleted or moved',
  )
  expect((await rebaseEdits(root, [[edit('x', null, '')], [edit('x/y', null, '')]])).conflict.index).toBe(1)
})

/** Mounts made in here vanish with the process, and bind root as much as anyone. */
const withMounts = (script, ...args) => [
  'unshare',
  '-rm',
  'sh',
  '-c',
  `${script} && shift ${args.length} && exec "$@"`,
  'sh',
  ...args,
]
const noMounts = !works('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', import.meta.dirname])
const large = [edit('a', 'a', 'A'), edit('small/made/b', null, 'x'.repeat(300_000))]

test.for(['project', 'home'])('a full disk under the %s leaves every file old', async (where, { skip }) => {
  skip(noMounts, 'this system does not let a test mount a small disk')
  const [root, home] = [tempFolder({ a: 'a', 'small/keep': '' }), tempFolder({ 'small/keep': '' })]
  const before = snapshot(root)
  const disk = join(where === 'project' ? root : home, 'small')
  // The listing shows what is left on the small disk, which goes with the process.
  const script =
    'mount -t tmpfs -o size=64k none "$0" && "$@" && find "$0" -type f -size +1 -o -name made >&2'
  const { refusal, stderr } = inChild({
    root,
    home: join(home, 'small'),
    edits: large,
    wrapper: ['unshare', '-rm', 'sh', '-c', script, disk],
  })
  expect(refusal).toContain('the disk is full')
  expect([snapshot(root), stderr]).toEqual([before, ''])
})

test('a file that the system will not replace rolls back those already replaced', async ({ skip }) => {
  skip(noMounts, 'this system does not let a test mount a file read-only')
  const [root, home] = [tempFolder({ a: 'a', gone: 'g', z: 'z' }), tempFolder()]
  const before = snapshot(root)
  const edits = [edit('a', 'a', 'A'), edit('gone', 'g', null), edit('made/b', null, ''), edit('z', 'z', 'Z')]
  const { refusal, steps } = inChild({
    root,
    home,
    edits,
    wrapper: withMounts('mount --bind -o ro "$1" "$1"', join(root, 'z')),
  })
  expect(steps).toContain(`unlink ${join(root, 'gone')}`)
  expect(refusal).toMatch(/Could not write z: it is read-only.*No file was changed/)
  expect([snapshot(root), await journalOutcome(home, 'id')]).toEqual([before, 'rolled_back'])
})

test('a file size limit leaves every file old', () => {
  const root = tempFolder({ a: 'a' })
  const { refusal } = inChild({
    root,
    home: tempFolder(),
    edits: large,
    wrapper: ['sh', '-c', 'ulimit -f 100 && exec "$@"', 'sh'],
  })
  expect(refusal).toContain('larger than this disk or account allows')
  expect(snapshot(root)).toEqual({ a: '644 a' })
})
