// Reads an export: a header, the events with their checkpoints, and a seal over every line before it.
import { createHash } from 'node:crypto'
import { isSigned, sealLine, sealText, sha256 } from './format.mjs'

/** @import { ChainWalk } from './chain.mjs' */

/** The file is of some other kind, which is not the same as being damaged. */
export class NotAnExport extends Error {}

const LINE_FEED = 10
const CARRIAGE_RETURN = 13
const MAX_LINE_BYTES = 64 * 1024 * 1024
const BOM = Buffer.from('\uFEFF')

/**
 * Lines stay bytes, because decoding would give some different bytes the same text.
 * @param {AsyncIterable<Uint8Array>} chunks
 */
async function* linesIn(chunks) {
  let rest = Buffer.alloc(0)
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk])
    const lines = []
    let start = 0
    for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1)
      lines.push(bytes.subarray(start, bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end))
    rest = bytes.subarray(start)
    if (rest.length > MAX_LINE_BYTES) break
    yield lines
  }
  if (rest.length > 0) yield [rest]
}

/** @param {string} text */
function parseJson(text) {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}

/** An event's line is its hashed content, with `previous` and `hash` added before the closing brace. */
function linkOf(/** @type {string} */ text, /** @type {Record<string, unknown> | null} */ record) {
  const { seq, previous, hash, omitted } = record ?? {}
  if (typeof seq !== 'number' || typeof hash !== 'string') return null
  if (typeof omitted === 'string') return { seq, previous: null, hash, contentHash: omitted }
  if (typeof previous !== 'string') return null
  const content = `${text.slice(0, text.lastIndexOf(',"previous":'))}}`
  return { seq, previous, hash, contentHash: sha256(content) }
}

/** @type {(walk: ChainWalk, header: { heads?: unknown, filter?: Record<string, unknown> }) => void} */
function readHeader(walk, { heads, filter }) {
  walk.filter = filter ?? null
  if (Array.isArray(heads)) walk.expected = heads.filter((head) => typeof head?.seq === 'number')
}

/**
 * The key that signed `digest`, or null if `text` is not exactly a valid seal of it.
 * @type {(kind: 'export' | 'manifest', text: string, digest: string) => string | null}
 */
export function sealedBy(kind, text, digest) {
  const { key, signature } = parseJson(text)?.seal ?? {}
  const signed = { key, signature }
  return text === sealLine(digest, signed) && isSigned(sealText(kind, digest), signed) ? key : null
}

/** @type {(walk: ChainWalk, text: string, digest: string) => void} */
function checkSeal(walk, text, digest) {
  walk.end()
  const key = sealedBy('export', text, digest)
  if (key) return walk.signer(key, null)
  walk.fail(
    'edited',
    null,
    'The events link up, but the file does not match its seal: its header, its filter or its choice of events was edited.',
  )
}

/**
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {ChainWalk} walk
 */
export async function walkJsonl(chunks, walk) {
  const digest = createHash('sha256')
  let number = 0
  let sealed = false
  let recognised = false
  for await (const lines of linesIn(chunks)) {
    for (let line of lines) {
      if (++number === 1 && line.subarray(0, BOM.length).equals(BOM)) line = line.subarray(BOM.length)
      const text = line.toString()
      const record = parseJson(text)
      const link = linkOf(text, record)
      recognised ||= Boolean(link ?? record?.export)
      if (text === '' && sealed) continue
      if (sealed) walk.fail('inserted', null, `Line ${number} was added after the seal.`)
      else if (text === '') walk.fail('inserted', null, `Line ${number} is empty.`)
      else if (link) walk.event(link)
      else if (record?.checkpoint) walk.checkpoint(record.checkpoint)
      else if (record?.export && number === 1) readHeader(walk, record.export)
      else if (text.startsWith('{"seal":')) {
        checkSeal(walk, text, digest.copy().digest('hex'))
        sealed = true
      } else if (number === 1) walk.fail('edited', null, 'The header, on line 1, was edited.')
      else {
        const seq = text.startsWith('{"checkpoint":') ? null : walk.head.seq + 1
        walk.fail(
          'edited',
          seq,
          `Line ${number}, after event ${walk.head.seq}, was edited or cut short and can't be read.`,
        )
      }
      digest.update(line).update('\n')
    }
    if (walk.settled && (recognised || number > 2)) break
  }
  if (!recognised) throw new NotAnExport('it is not a JSONL export or a bundle from Countersign')
  walk.end()
  if (!sealed) walk.fail('cut', null, 'The seal was cut from the end of the file.')
}
