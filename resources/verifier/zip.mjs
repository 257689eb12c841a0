// Just enough of the ZIP format to read a bundle with nothing but Node.
import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { pipeline, Readable } from 'node:stream'
import { createInflateRaw } from 'node:zlib'

/** @typedef {{ name: string, read: () => AsyncIterable<Uint8Array> }} Member */

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06')
const MAX_TRAILER_BYTES = 22 + 0xffff
const STORED = 0

/** @type {(file: string, position: number, length: number) => Promise<Buffer>} */
export async function readAt(file, position, length) {
  const handle = await open(file)
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position)
    return buffer.subarray(0, bytesRead)
  } finally {
    await handle.close()
  }
}

/** @type {(file: string, entry: Buffer) => AsyncIterable<Uint8Array>} */
async function* contentOf(file, entry) {
  const [method, size, offset] = [entry.readUInt16LE(10), entry.readUInt32LE(20), entry.readUInt32LE(42)]
  const header = await readAt(file, offset, 30)
  const start = offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28)
  const raw = size === 0 ? Readable.from([]) : createReadStream(file, { start, end: start + size - 1 })
  yield* method === STORED ? raw : pipeline(raw, createInflateRaw(), () => {})
}

/**
 * Throws if the archive is damaged.
 * @type {(file: string, size: number) => Promise<Member[]>}
 */
export async function zipMembers(file, size) {
  const trailer = await readAt(file, Math.max(0, size - MAX_TRAILER_BYTES), MAX_TRAILER_BYTES)
  const end = trailer.lastIndexOf(END_OF_DIRECTORY)
  if (end < 0) throw new Error('its end is missing')
  const length = Math.min(size, trailer.readUInt32LE(end + 12))
  let directory = await readAt(file, trailer.readUInt32LE(end + 16), length)
  const members = []
  while (directory.length > 0) {
    const entry = directory
    const nameEnd = 46 + entry.readUInt16LE(28)
    const name = entry.toString('utf8', 46, nameEnd)
    if (!name.endsWith('/')) members.push({ name, read: () => contentOf(file, entry) })
    directory = entry.subarray(nameEnd + entry.readUInt16LE(30) + entry.readUInt16LE(32))
  }
  return members
}
