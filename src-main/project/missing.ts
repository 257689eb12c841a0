import { errorCode } from '../core/refusal.ts'

/** For `.catch`: null when nothing is at the path, and any other failure thrown on. */
export function nullIfMissing(error: unknown): null {
  if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null
  throw error
}
