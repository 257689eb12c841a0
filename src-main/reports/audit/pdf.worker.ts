import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { parentPort } from 'node:worker_threads'
import type { Block } from './blocks.ts'
import { drawBlock } from './pdf-layout.ts'
import { Sheet } from './pdf-sheet.ts'

const sheet = new Sheet('Countersign audit report')
const ready: Buffer[] = []
sheet.document.on('data', (chunk: Buffer) => ready.push(chunk))

async function answer(block: Block | null) {
  if (block) {
    drawBlock(sheet, block)
    await setImmediate()
  } else {
    sheet.document.end()
    await finished(sheet.document)
  }
  parentPort?.postMessage(Buffer.concat(ready.splice(0)))
}

parentPort?.on('message', (block: Block | null) => void answer(block))
