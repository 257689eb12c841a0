import { globSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { folderCache, pruneCache } from '../../src-main/platform/cache.ts'
import { tempFolder } from '../support/folders.ts'

const daysAgo = (days: number) => new Date(Date.now() - days * 24 * 60 * 60 * 1000)

test('entries that have long gone unused are forgotten, at most once a week', async () => {
  const folder = tempFolder()
  const cache = folderCache(folder)
  await cache.set('old', 'a')
  const [old] = globSync('*/*', { cwd: folder })
  await cache.set('recent', 'b')
  const pruneAfter = async (days: number) => {
    utimesSync(join(folder, old), daysAgo(61), daysAgo(61))
    vi.setSystemTime(daysAgo(-days))
    await pruneCache(folder)
    return [await cache.get('old'), await cache.get('recent')]
  }
  onTestFinished(() => void vi.useRealTimers())
  expect(await pruneAfter(0)).toEqual(['a', 'b'])
  expect(await pruneAfter(1)).toEqual(['a', 'b'])
  expect(await pruneAfter(7)).toEqual([null, 'b'])
})

test('the cache takes any key, and only forgets when it cannot write', async () => {
  const folder = tempFolder({ file: '' })
  await folderCache(folder).set('../k', 'é')
  expect([await folderCache(folder).get('../k'), await folderCache(folder).get('k')]).toEqual(['é', null])
  await folderCache(join(folder, 'file')).set('k', 'v')
  expect(await folderCache(join(folder, 'file')).get('k')).toBeNull()
})
