// Synchronous, so only for workers.
import { lstatSync } from 'node:fs'
import { errorCode } from '../core/refusal.ts'

const UNREADABLE = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP', 'EBUSY'])

/** null for a file of the project that has just gone or that the user may not read. */
export function ifReadable<T>(read: () => T): T | null {
  try {
    return read()
  } catch (error) {
    if (UNREADABLE.has(errorCode(error) ?? '')) return null
    throw error
  }
}

export const statsOf = (path: string) => ifReadable(() => lstatSync(path, { throwIfNoEntry: false })) ?? null
