import { messageOf } from '../core/refusal.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import type * as Jobs from './syntax.worker.ts'
import { parsersFor } from './syntax/formats.ts'
import type { ParseError } from './syntax/parser.ts'

const parser = workerJobs<typeof Jobs>(import.meta.url, 'syntax', 'process')

const TIME_LIMIT_MS = 60_000

/**
 * Why an edit leaves a file unparseable. null if it parses, did not before, is a template, or is in an unknown
 * language. `before` is null for a new file.
 */
export async function syntaxError(
  path: string,
  before: string | null,
  after: string,
): Promise<ParseError | null> {
  if (parsersFor(path).length === 0) return null
  return parser
    .run('newSyntaxError', [path, before, after], AbortSignal.timeout(TIME_LIMIT_MS))
    .catch((error) => ({ line: 1, message: `the parser failed (${messageOf(error)})` }))
}
