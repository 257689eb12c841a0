import { randomBytes, randomUUID } from 'node:crypto'
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { errorCode } from '../core/refusal.ts'

/** The `key` for `createMasker`: random, made on first use, and the same for every process that shares `home`. */
export async function markerKey(home: string): Promise<string> {
  const file = join(home, 'marker.key')
  const draft = `${file}.${randomUUID()}`
  await mkdir(home, { recursive: true })
  await writeFile(draft, randomBytes(32).toString('hex'), { mode: 0o600 })
  try {
    // A link appears whole or not at all, and never replaces a key that is already there.
    await link(draft, file)
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error
  } finally {
    await rm(draft)
  }
  return readFile(file, 'utf8')
}
