import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import type { Block } from './blocks.ts'
import { drawBlock } from './pdf-layout.ts'
import { Sheet } from './pdf-sheet.ts'

const sheet = new Sheet('Countersign audit report')
const ready: Buffer[] = []
sheet.document.on('data', (chunk: Buffer) => ready.push(chunk))

export async function draw(block: Block): Promise<Uint8Array> {
  drawBlock(sheet, block)
  await setImmediate()
  return Buffer.concat(ready.splice(0))
}

export async function finish(): Promise<Uint8Array> {
  sheet.document.end()
  await finished(sheet.document)
  return Buffer.concat(ready.splice(0))
}
