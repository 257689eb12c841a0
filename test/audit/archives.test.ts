import { cpSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { newFilePatch } from '../support/api.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { openTestService } from '../support/service.ts'

async function archived() {
  const opened = await openTestService()
  const path = await opened.project({ 'a.txt': 'a\n' })
  await opened.call('change.propose', {
    path,
    patch: newFilePatch('note.txt'),
    title: 'Old note',
    verify: false,
  })
  const { archive: file } = await opened.call('store.reset')
  const [{ name: archive }] = await opened.call('audit.archives')
  return { ...opened, file, archive }
}

async function reportFrom(call, input = {}) {
  const out = join(tempFolder(), 'report.html')
  await call('audit.export', { format: 'html', out, ...input })
  return readFileSync(out, 'utf8')
}

test('an archive is listed, searched, verified and exported, and stays as it was', async () => {
  const { call, events, file, archive } = await archived()
  const before = readTree(dirname(file))
  expect(await events({ search: 'old note' })).toEqual([])
  expect(await events({ search: 'old note', archive })).not.toEqual([])
  expect(await call('audit.verify', { archive })).toMatchObject({ intact: true })
  expect(await call('audit.status', { archive })).toMatchObject({ lastVerification: { intact: true } })
  expect(await reportFrom(call, { archive })).toMatch(/Every hash and signature was checked[^]*Old note/)
  const out = join(tempFolder(), 'old.zip')
  await call('audit.export', { format: 'bundle', out, archive })
  expect(await call('audit.verifyFile', { file: out })).toMatchObject({ intact: true })
  expect(readTree(dirname(file))).toEqual(before)
  expect((await events({ action: 'export.made' }))[0].summary).toContain(archive)
  await expect(call('audit.list', { archive: '../..' })).rejects.toMatchObject({ code: 'not_found' })
})

test("a copy of an archive's folder verifies as a home of its own", async () => {
  const home = tempFolder()
  cpSync(dirname((await archived()).file), home, { recursive: true })
  expect(await reportFrom((await openTestService({ home })).call)).not.toContain('does not verify')
})

test('an archive whose end was cut off does not verify', async () => {
  const { call, file, archive } = await archived()
  const db = new Sqlite(file)
  for (const { name } of db.prepare("select name from sqlite_master where type = 'trigger'").all())
    db.exec(`drop trigger ${name}`)
  db.exec('delete from audit_events where seq > 1; delete from audit_checkpoints')
  db.close()
  expect(await call('audit.status', { archive })).toMatchObject({ state: 'damaged' })
  expect(await reportFrom(call, { archive })).toContain('does not verify')
})
