import { workerJobs } from '../../platform/worker-pool.ts'
import type { Block } from './blocks.ts'
import type * as Jobs from './pdf.worker.ts'

/** Laid out in a thread, which answers each block with the bytes that are ready. */
export async function* pdfReport(blocks: AsyncIterable<Block>): AsyncGenerator<Uint8Array> {
  const worker = workerJobs<typeof Jobs>(import.meta.url, 'pdf').start()
  try {
    for await (const block of blocks) yield await worker.run('draw', [block])
    yield await worker.run('finish', [])
  } finally {
    await worker.release()
  }
}
