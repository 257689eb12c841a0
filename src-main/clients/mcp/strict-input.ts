import { isUtf8 } from 'node:buffer'
import { Readable } from 'node:stream'

const LINE_END = 0x0a

/** The SDK would mend bytes that are not UTF-8 in silence. As half characters, they get the service's refusal. */
const marked = (line: Buffer) =>
  isUtf8(line) ? line : Buffer.from(line.toString().replaceAll('\uFFFD', '\\udfff'))

async function* wholeLines(input: AsyncIterable<Buffer>) {
  let held: Buffer[] = []
  for await (const chunk of input) {
    const end = chunk.lastIndexOf(LINE_END) + 1
    if (end > 0) {
      yield marked(Buffer.concat([...held, chunk.subarray(0, end)]))
      held = []
    }
    held.push(chunk.subarray(end))
  }
}

export const strictInput = (input: Readable): Readable => Readable.from(wholeLines(input))
