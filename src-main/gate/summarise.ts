import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import type { FileSummary, Hunk } from '../core/change.ts'
import { hunksOf, isBinaryEdit } from '../core/edits/line-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { workerFile } from '../platform/app-files.ts'
import { summariseEdit } from './file-summary.ts'

type Summarised = { summary: FileSummary; hunks: Hunk[] }

/** Up to this much text, a diff takes less time than a thread takes to start. */
const INLINE_BYTES = 24 * 1024

export const summariseWithHunks = (edits: FileEdit[]): Summarised[] =>
  edits.map((edit) => ({ summary: summariseEdit(edit), hunks: isBinaryEdit(edit) ? [] : hunksOf(edit) }))

/** Takes edits from `foldRenames`. */
export async function summariseEdits(edits: FileEdit[]): Promise<Summarised[]> {
  const size = edits.reduce((sum, { base, next }) => sum + (base?.length ?? 0) + (next?.length ?? 0), 0)
  if (size <= INLINE_BYTES) return summariseWithHunks(edits)
  const worker = new Worker(workerFile(import.meta.url, 'summarise'), { workerData: edits, execArgv: [] })
  const [result] = await once(worker, 'message')
  return result as Summarised[]
}
