import { chmodSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyEdits, planUndo } from '../../src-main/project/apply.ts'
import { journalOutcome, recoverJournals } from '../../src-main/project/recover.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { inChild } from './in-child.ts'
import { commit, edit, git, repository, snapshot } from './support.ts'

const edits = [
  edit('a.txt', 'a\r\n', 'A\r\n'),
  edit('made/deep/new.txt', null, 'new\n'),
  edit('gone.txt', 'gone\n', null),
  edit('bin/run', '#!/bin/sh\n', '#!/bin/bash\n', { baseMode: 0o755, mode: 0o755 }),
  edit('z.txt', 'z\n', 'Z\n'),
]
const oldFiles = Object.fromEntries(edits.filter(({ base }) => base).map(({ path, base }) => [path, base]))

function scene(root = tempFolder()) {
  writeFiles(root, { ...oldFiles, 'unrelated.txt': 'mine' })
  chmodSync(join(root, 'bin/run'), 0o755)
  return { root, home: tempFolder(), edits }
}

async function undoScene() {
  const { root, home } = scene()
  await applyEdits(home, root, 'first', edits)
  return { root, home, edits: await planUndo(home, root, 'first') }
}

/** Runs the job to its end, to learn its steps and the trees before and after. */
function rehearse(job) {
  const before = snapshot(job.root)
  const { steps } = inChild(job)
  return { steps, rolled_back: before, none: before, applied: snapshot(job.root) }
}

/** The step that puts the change's Nth file in place, counting from 0. */
function swapStep(index) {
  const job = scene()
  const swaps = rehearse(job).steps.map((step, at) => ({ step, at }))
  return swaps.filter(({ step }) => /^(rename|unlink) /.test(step) && step.includes(job.root))[index].at + 1
}

async function expectSettled({ home, root }, trees) {
  expect(await recoverJournals(home)).toEqual([])
  const outcome = await journalOutcome(home, 'id')
  expect(snapshot(root), outcome).toEqual(trees[outcome])
  expect(
    readdirSync(home, { recursive: true }).filter((path) => /draft|(staging|swapping)\/./.test(path)),
  ).toEqual([])
  return outcome
}

test.each([
  ['an apply', scene, 70],
  ['an undo', undoScene, 45],
])(
  '%s killed at any step leaves every file old or every file new',
  { timeout: 600_000 },
  async (_name, setUp, leastSteps) => {
    const trees = rehearse(await setUp())
    const outcomes = new Set()
    for (let killAt = 1; killAt <= trees.steps.length; killAt++) {
      const job = await setUp()
      expect(inChild({ ...job, killAt }).killed).toBe(true)
      const now = snapshot(job.root)
      for (const { path } of edits)
        expect([trees.none[path], trees.applied[path]], `${path} at ${killAt}`).toContain(now[path])
      outcomes.add(await expectSettled(job, trees))
    }
    expect(outcomes).toEqual(new Set(['none', 'rolled_back', 'applied']))
    expect(trees.steps.length).toBeGreaterThanOrEqual(leastSteps)
  },
)

test(
  'so do seeded changes killed at seeded steps, and then killed again in recovery',
  { timeout: 600_000 },
  async () => {
    let kills = 0
    for (const chosen of await fc.sample(fc.shuffledSubarray(edits, { minLength: 3 }), {
      seed: 6,
      numRuns: 5,
    })) {
      const trees = rehearse({ ...scene(), edits: chosen })
      const point = fc.record({
        killAt: fc.integer({ min: trees.steps.length >> 1, max: trees.steps.length }),
        again: fc.integer({ min: 2, max: 3 }),
      })
      for (const { killAt, again } of await fc.sample(fc.noBias(point), { seed: kills, numRuns: 11 })) {
        const job = { ...scene(), edits: chosen }
        kills += [inChild({ ...job, killAt }), inChild({ home: job.home, killAt: again })].filter(
          ({ killed }) => killed,
        ).length
        await expectSettled(job, trees)
      }
    }
    expect(kills).toBeGreaterThanOrEqual(85)
  },
)

test.each([
  ['a file that was still to come: the rest is rolled back', { 'z.txt': 'by hand' }, 'rolled_back'],
  ['a file that was done: the rest is finished', { 'a.txt': 'by hand' }, 'applied'],
  ['one of each: both edits stay', { 'a.txt': 'by hand', 'z.txt': 'by hand' }, 'rolled_back'],
])('after a crash the user edits %s', async (_name, byHand, outcome) => {
  const [job, trees] = [scene(), rehearse(scene())]
  inChild({ ...job, killAt: swapStep(3) })
  writeFiles(job.root, byHand)
  const edited = Object.fromEntries(Object.keys(byHand).map((path) => [path, '644 by hand']))
  await expectSettled(job, { [outcome]: { ...trees[outcome], ...edited } })
})

test('a roll-back that is itself killed, at any step, is completed later', async () => {
  const [trees, crashAt] = [rehearse(scene()), swapStep(4)]
  for (let killAt = 1, killed = true; killed; killAt += 3) {
    const job = scene()
    inChild({ ...job, killAt: crashAt })
    writeFiles(job.root, { 'z.txt': 'by hand' })
    killed = inChild({ home: job.home, killAt }).killed
    await expectSettled(job, { rolled_back: { ...trees.none, 'z.txt': '644 by hand' } })
  }
})

test('a user who has cleaned up with git does not get the change back', async () => {
  const job = scene(repository({}))
  commit(job.root)
  inChild({ ...job, killAt: swapStep(3) })
  git(job.root, 'checkout', '-q', '.')
  git(job.root, 'clean', '-fdq')
  await expectSettled(job, { rolled_back: snapshot(job.root) })
})

test('recovery waits for a folder that is away, and the next apply recovers by itself', async () => {
  const [job, away] = [scene(), join(tempFolder(), 'away')]
  inChild({ ...job, killAt: swapStep(1) })
  renameSync(job.root, away)
  expect(await recoverJournals(job.home)).toEqual([expect.stringContaining('that folder is gone')])
  expect(await journalOutcome(job.home, 'id')).toBe('running')
  renameSync(away, job.root)
  await applyEdits(job.home, job.root, 'next', [edit('z.txt', 'Z\n', 'ZZ\n')])
  expect(await journalOutcome(job.home, 'id')).toBe('applied')
})

test('.git, a submodule and a large untracked file are neither touched nor stored', async () => {
  const job = scene(repository({}))
  git(
    job.root,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    '-q',
    'add',
    repository({ lib: '' }),
    'vendor',
  )
  writeFiles(job.root, { 'large.bin': 'x'.repeat(3_000_000) })
  const untouched = () => [snapshot(join(job.root, '.git')), snapshot(join(job.root, 'vendor'))]
  const before = untouched()
  inChild({ ...job, killAt: swapStep(2) })
  await recoverJournals(job.home)
  expect(await journalOutcome(job.home, 'id')).toBe('applied')
  expect(untouched()).toEqual(before)
  const backups = readdirSync(join(job.home, 'backups')).map((name) =>
    readFileSync(join(job.home, 'backups', name), 'utf8'),
  )
  expect(backups.sort()).toEqual([
    '#!/bin/bash\n',
    '#!/bin/sh\n',
    'A\r\n',
    'Z\n',
    'a\r\n',
    'gone\n',
    'new\n',
    'z\n',
  ])
})
