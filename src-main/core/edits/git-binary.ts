// git's encoding of binary files in a patch: zlib, then base 85 in lines that each start with their length.
import { createHash } from 'node:crypto'
import { deflateSync, inflateSync } from 'node:zlib'
import { limits } from '../limits.ts'
import { Refusal } from '../refusal.ts'

const LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
const DIGITS = `0123456789${LENGTHS}!#$%&()*+-;<=>?@^_\`{|}~`

export function blobId(bytes: Uint8Array | null, algorithm = 'sha1'): string {
  return bytes
    ? createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
    : '0'.repeat(40)
}

export function encodeLiteral(bytes: Uint8Array): string {
  const packed = deflateSync(bytes)
  let text = `literal ${bytes.length}\n`
  for (let start = 0; start < packed.length; start += LENGTHS.length) {
    const part = packed.subarray(start, start + LENGTHS.length)
    const padded = Buffer.concat([part], Math.ceil(part.length / 4) * 4)
    text += LENGTHS[part.length - 1]
    for (let at = 0; at < padded.length; at += 4) {
      for (let power = 4; power >= 0; power--)
        text += DIGITS[Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85]
    }
    text += '\n'
  }
  return `${text}\n`
}

function decodeLine(line: string): Buffer {
  const groups = line.slice(1).match(/.{5}/g) ?? []
  const bytes = Buffer.alloc(groups.length * 4)
  for (const [index, group] of groups.entries()) {
    bytes.writeUInt32BE(
      group.split('').reduce((value, digit) => value * 85 + DIGITS.indexOf(digit), 0),
      index * 4,
    )
  }
  return bytes.subarray(0, LENGTHS.indexOf(line[0]!) + 1)
}

/** Two sizes, then steps that each copy a range of `base` or insert the bytes that follow. */
function applyDelta(base: Uint8Array, delta: Buffer): Buffer {
  let at = 0
  const readSize = () => {
    let size = 0
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7)
      size += ((byte = delta.readUInt8(at++)) & 0x7f) * 2 ** shift
    return size
  }
  const readPresent = (mask: number) =>
    [0, 1, 2, 3].reduce(
      (value, place) => value + (mask & (1 << place) ? delta.readUInt8(at++) * 256 ** place : 0),
      0,
    )
  const [baseSize, size] = [readSize(), readSize()]
  if (baseSize !== base.length || size > limits.fileBytes) throw new RangeError('The delta does not fit.')
  const result = Buffer.alloc(size)
  let filled = 0
  while (at < delta.length) {
    const step = delta.readUInt8(at++)
    const start = step & 0x80 ? readPresent(step & 0x0f) : at
    const part =
      step & 0x80
        ? base.subarray(start, start + (readPresent((step >> 4) & 0x07) || 0x10000))
        : delta.subarray(at, (at += step))
    result.set(part, filled)
    filled += part.length
  }
  if (filled !== size) throw new RangeError('The delta is cut short.')
  return result
}

export function applyBinary(
  path: string,
  base: Uint8Array | null,
  lines: string[],
  oldBlob: string,
): Uint8Array {
  if (base && blobId(base, oldBlob.length === 64 ? 'sha256' : 'sha1') !== oldBlob) {
    throw new Refusal(
      'conflict',
      `${path} is not the file that the patch was made from. Make the patch again from the files as they are now.`,
    )
  }
  try {
    const [method, ...encoded] = lines
    const data = inflateSync(Buffer.concat(encoded.map(decodeLine)), { maxOutputLength: limits.fileBytes })
    return new Uint8Array(method!.startsWith('delta') ? applyDelta(base ?? new Uint8Array(), data) : data)
  } catch (cause) {
    throw new Refusal(
      'invalid',
      `The patch's content for ${path} is damaged or too large. Make it again with git diff --binary.`,
      { cause },
    )
  }
}
