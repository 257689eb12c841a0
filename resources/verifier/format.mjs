// What is hashed and what is signed. Countersign writes its log with this same file.
import crypto from 'node:crypto'

/**
 * @typedef {object} Content An event without its place in the chain. `data` is canonical JSON.
 * @property {number} seq
 * @property {string} at
 * @property {string} actor
 * @property {string} role
 * @property {string} identity
 * @property {string} door
 * @property {string} action
 * @property {string} summary
 * @property {string | null} projectId
 * @property {string | null} changeId
 * @property {string | null} runId
 * @property {string} data
 *
 * @typedef {{ key: string, signature: string }} Signature Both in hex; `key` is a raw Ed25519 public key.
 * @typedef {{ from: number, seq: number, hash: string } & Signature} Checkpoint
 *   Vouches for the events `from` to `seq`, the last of which has `hash`.
 */

export const GENESIS = '0'.repeat(64)

/** @type {(data: string | Uint8Array) => string} */
export const sha256 = crypto.hash
  ? (data) => crypto.hash('sha256', data)
  : (data) => crypto.createHash('sha256').update(data).digest('hex')

const json = JSON.stringify

/**
 * RFC 8785 JSON, spelled out because a general encoder would take most of a verification's time.
 * @param {Content} event
 */
export const contentJson = (event) =>
  `{"action":${json(event.action)},"actor":${json(event.actor)},"at":${json(event.at)}` +
  `,"changeId":${json(event.changeId)},"data":${event.data},"door":${json(event.door)}` +
  `,"identity":${json(event.identity)},"projectId":${json(event.projectId)},"role":${json(event.role)}` +
  `,"runId":${json(event.runId)},"seq":${event.seq},"summary":${json(event.summary)}}`

/**
 * Takes the content's hash, not the content, so that an export can leave an event out and still link up.
 * @param {string} previous
 * @param {string} contentHash
 */
export const eventHash = (previous, contentHash) => sha256(`countersign-event/1 ${previous} ${contentHash}`)

/** @param {Omit<Checkpoint, keyof Signature>} checkpoint */
export const checkpointText = ({ from, seq, hash }) => `countersign-checkpoint/1 ${from} ${seq} ${hash}`

/**
 * @param {'export' | 'manifest'} kind
 * @param {string} digest
 */
export const sealText = (kind, digest) => `countersign-${kind}/1 ${digest}`

/** @param {string} key */
export const fingerprintOf = (key) => sha256(Buffer.from(key, 'hex'))

/**
 * @param {string} text
 * @param {Signature} signed
 */
export function isSigned(text, { key, signature }) {
  // Decoding alone would let through capitals and trailing junk, and so a changed byte.
  if (!/^[0-9a-f]{64}$/.test(key) || !/^[0-9a-f]{128}$/.test(signature)) return false
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(key, 'hex').toString('base64url') }
  const publicKey = crypto.createPublicKey({ format: 'jwk', key: jwk })
  return crypto.verify(null, Buffer.from(text), publicKey, Buffer.from(signature, 'hex'))
}

/**
 * The last line of an export. `digest` is the SHA-256 of the lines before it.
 * @param {string} digest
 * @param {Signature} signed
 */
export const sealLine = (digest, { key, signature }) => json({ seal: { digest, key, signature } })
