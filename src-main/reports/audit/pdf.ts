import { on } from 'node:events'
import { Worker } from 'node:worker_threads'
import { workerFile } from '../../platform/app-files.ts'
import type { Block } from './blocks.ts'

/** Laid out in a thread, which answers each block with the bytes that are ready, and null with the rest. */
export async function* pdfReport(blocks: AsyncIterable<Block>): AsyncGenerator<Uint8Array> {
  const worker = new Worker(workerFile(import.meta.url, 'pdf'), { execArgv: [] })
  const answers = on(worker, 'message')
  const bytesAfter = async (block: Block | null) => {
    worker.postMessage(block)
    const [bytes] = (await answers.next()).value as [Uint8Array]
    return bytes
  }
  try {
    for await (const block of blocks) yield await bytesAfter(block)
    yield await bytesAfter(null)
  } finally {
    await worker.terminate()
  }
}
