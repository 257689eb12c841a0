import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { identifyFolder } from '../../src-main/project/identify.ts'
import { newRun } from '../../src-main/workstation/runs/new-run.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { fixAdd, fixHalf, mathsWith } from '../support/maths-project.ts'
import { openTestService } from '../support/service.ts'

// The home and the project as version 0.1.0 left them, after three `propose`s, an `apply` and an `approve`.
const fixture = new URL('fixtures/released-0.1.0.zip', import.meta.url)
const signer = 'a4e3259fb6d1a4274574e66e175497cf9b311c683f68ad20ddf6d475979c489f'
const [applied, pending, failing] = ['d25c696765c7', '8cbe3fb1a010', 'bd4766c0e561']

async function openReleased(edit = (_db: Database.Database, _path: string) => {}) {
  const root = tempFolder(unzipSync(readFileSync(fixture)))
  const [home, path] = [join(root, 'home'), join(root, 'maths')]
  // With the unpacked folder's inode, the store takes it for its own folder, moved.
  const db = new Database(join(home, 'store.db'))
  db.prepare('update folders set folder_key = ?').run((await identifyFolder(path)).folderKey)
  edit(db, path)
  db.close()
  const opened = await openTestService({ home })
  await opened.call('project.open', { path })
  return { ...opened, path }
}

test('a store of the first release verifies, applies and undoes', async () => {
  const { call, as, path } = await openReleased()
  expect(await call('audit.verify', { signer })).toMatchObject({
    intact: true,
    summary: expect.stringContaining('28 events'),
  })
  expect(await call('change.list')).toMatchObject([
    { id: failing, status: 'approved', proof: 'failing', approvals: [{ actor: 'lead' }], work: null },
    { id: pending, status: 'pending', proof: 'untested' },
    { id: applied, status: 'applied', proof: 'proven', evidence: { verdict: { added: [], faults: [] } } },
  ])
  // That release held this only as a sentence.
  expect((await call('change.evidence', { id: failing })).verdict.faults).toEqual([
    { kind: 'check-regressed', check: 'lint' },
  ])

  await as('lead')('change.approve', { id: pending })
  await call('change.apply', { changes: [{ id: pending }] })
  // The folder has moved on, so the checks run again, and lint fails as it did when the change was approved.
  await call('change.apply', { changes: [{ id: failing }] })
  expect(readTree(path)).toMatchObject({
    'maths.js': mathsWith(fixAdd, fixHalf),
    'debug.js': 'export const debug = true\n',
  })

  for (const id of [applied, failing, pending]) await call('change.undo', { id })
  expect(readTree(path)['maths.js']).toBe(mathsWith())
  expect(readTree(path)).not.toHaveProperty(['debug.js'])
  expect(await call('audit.verify', { signer })).toMatchObject({ intact: true })
})

test('its runs keep their timelines, and one that was cut short frees its project', async () => {
  const line = { at: '2026-01-01T00:00:00.000Z', kind: 'step', outcome: 'ok', text: 'Listed 3 files' }
  const { call, run, path } = await openReleased((db, folder) => {
    expect(db.prepare('select version from store_version').get()).toEqual({ version: 3 })
    const cut = {
      ...newRun('review', { id: 'p', name: 'maths', path: folder }, 'admin', null),
      id: 'cut',
      changeIds: [],
    }
    const caller = {
      actor: { id: 'admin', name: 'Demo admin', role: 'admin', demo: true, owner: null },
      door: 'cli',
    }
    // Its process id has since been given to a process that is alive.
    const row = [
      'cut',
      folder,
      process.ppid,
      JSON.stringify(caller),
      line.at,
      null,
      '{}',
      JSON.stringify(cut),
    ]
    db.prepare('insert into runs values (?, ?, ?, ?, ?, ?, ?, ?)').run(row)
    db.prepare('insert into activities (run_id, document) values (?, ?)').run('cut', JSON.stringify(line))
  })
  expect(await call('run.show', { id: 'cut' })).toMatchObject({ end: 'failed' })
  expect(await call('run.activity', { id: 'cut' })).toEqual([line])
  await call('project.trust', { path, trusted: false })
  expect(await run('run.review', { path, fix: false })).toMatchObject({ end: 'done' })
  expect(await call('audit.verify', { signer })).toMatchObject({ intact: true })
})
