import { readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyEdits, planUndo } from '../../src-main/project/apply.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { edit, readable } from './support.ts'

test('backups are pruned once only an old apply needs them', async () => {
  const [home, root] = [tempFolder(), tempFolder({ a: 'one' })]
  await applyEdits(home, root, 'old', [edit('a', 'one', 'two')])
  const applied = join(home, 'journals/applied')
  const longAgo = new Date(Date.now() - 31 * 24 * 3600_000)
  utimesSync(join(applied, readdirSync(applied)[0]), longAgo, longAgo)
  await applyEdits(home, root, 'recent', [edit('a', 'two', 'three')])
  await applyEdits(home, root, 'latest', [edit('b', null, 'four')])

  expect(Object.values(readTree(join(home, 'backups'))).toSorted()).toEqual(['four', 'three', 'two'])
  expect(readable(await planUndo(home, root, 'recent'))).toEqual({ a: ['three', 'two'] })
  await expect(planUndo(home, root, 'old')).rejects.toThrow('kept for 30 days')
})
