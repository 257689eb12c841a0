import { existsSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { sha256 } from '../core/bytes.ts'
import { errorCode } from '../core/refusal.ts'

const RETRY_MS = 25

export interface Lock {
  release(): void
}

/** A short name for a project's folder, for use in file names. */
export const folderName = (root: string): string => sha256(root).slice(0, 12)

/**
 * null when someone else holds it. Node has no file locks, so this borrows SQLite's: the system frees one the
 * moment its process dies, which leaves no stale lock to detect and no process id to mistake.
 */
export async function tryLock(home: string, name: string): Promise<Lock | null> {
  const { default: Database } = await import('better-sqlite3')
  await mkdir(join(home, 'locks'), { recursive: true, mode: 0o700 })
  const file = new Database(join(home, 'locks', name), { timeout: 0 })
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return { release: () => void file.close() }
  } catch (error) {
    file.close()
    if (errorCode(error) === 'SQLITE_BUSY') return null
    throw error
  }
}

/** Only looks, so two who ask at once do not take each other for its holder. */
export async function isLocked(home: string, name: string): Promise<boolean> {
  const { default: Database } = await import('better-sqlite3')
  const path = join(home, 'locks', name)
  let file
  try {
    file = new Database(path, { timeout: 0, readonly: true })
    file.pragma('schema_version')
    return false
  } catch (error) {
    if (errorCode(error) === 'SQLITE_BUSY') return true
    if (existsSync(path)) throw error
    return false
  } finally {
    file?.close()
  }
}

/** Only for a lock whose name is never used again. */
export const removeLock = (home: string, name: string): Promise<void> =>
  rm(join(home, 'locks', name), { force: true })

/** `signal` ends the wait, not the work. */
export async function withLock<T>(
  home: string,
  name: string,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  let lock: Lock | null
  while (!(lock = await tryLock(home, name))) await sleep(RETRY_MS * (1 + Math.random()), null, { signal })
  try {
    return await work()
  } finally {
    lock.release()
  }
}
