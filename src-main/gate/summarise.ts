import type { FileSummary, Hunk } from '../core/change.ts'
import { hunksOf, isBinaryEdit } from '../core/edits/line-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import { summariseEdit } from './file-summary.ts'
import type * as Jobs from './summarise.worker.ts'

type Summarised = { summary: FileSummary; hunks: Hunk[] }

/** Up to this much text, a diff takes less time than a thread takes to start. */
const INLINE_BYTES = 24 * 1024

export const summariseWithHunks = (edits: FileEdit[]): Summarised[] =>
  edits.map((edit) => ({ summary: summariseEdit(edit), hunks: isBinaryEdit(edit) ? [] : hunksOf(edit) }))

/** Takes edits from `foldRenames`. */
export async function summariseEdits(edits: FileEdit[]): Promise<Summarised[]> {
  const size = edits.reduce((sum, { base, next }) => sum + (base?.length ?? 0) + (next?.length ?? 0), 0)
  if (size <= INLINE_BYTES) return summariseWithHunks(edits)
  return workerJobs<typeof Jobs>(import.meta.url, 'summarise').run('summariseWithHunks', [edits])
}
