import { randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { sha256 } from '../core/bytes.ts'
import type { Cache } from '../core/ports.ts'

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
