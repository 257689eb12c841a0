import { randomUUID } from 'node:crypto'
import { glob, lstat, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { sha256 } from '../core/bytes.ts'
import type { Cache } from '../core/ports.ts'

const DAY_MS = 24 * 60 * 60 * 1000
const KEPT_MS = 60 * DAY_MS
const PRUNED_EVERY_MS = 7 * DAY_MS

/** A file for each entry, safe to share between processes. A full or failing disk only makes it forget. */
export function folderCache(directory: string): Cache {
  function fileFor(key: string) {
    const name = sha256(key)
    return join(directory, name.slice(0, 2), name.slice(2))
  }
  return {
    get: (key) => readFile(fileFor(key), 'utf8').catch(() => null),
    async set(key, value) {
      const file = fileFor(key)
      const draft = `${file}.${randomUUID()}`
      try {
        await mkdir(dirname(file), { recursive: true, mode: 0o700 })
        await writeFile(draft, value)
        await rename(draft, file)
      } catch {
        await rm(draft, { force: true }).catch(() => {})
      }
    },
  }
}

/** Once a week, forgets what has long been neither read nor written. */
export async function pruneCache(directory: string): Promise<void> {
  const cache = folderCache(directory)
  const prunedAt = await cache.get('pruned-at')
  if (Date.now() - Number(prunedAt) < PRUNED_EVERY_MS) return
  await cache.set('pruned-at', String(Date.now()))
  if (prunedAt === null) return
  for await (const name of glob('**', { cwd: directory })) {
    const file = join(directory, name)
    const stats = await lstat(file).catch(() => null)
    if (stats?.isFile() && Date.now() - Math.max(stats.atimeMs, stats.mtimeMs) > KEPT_MS)
      await rm(file).catch(() => {})
  }
}
