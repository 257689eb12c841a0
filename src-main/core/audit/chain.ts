// The writing half of the audit chain. The reading half ships in every bundle, so it is plain JavaScript.
import { createPublicKey, type KeyObject, sign } from 'node:crypto'
import {
  type Checkpoint,
  checkpointText,
  type Content,
  contentJson,
  eventHash,
  fingerprintOf,
  isSigned,
  type Signature,
} from '../../../resources/verifier/format.mjs'
import type { Actor, Door } from '../actor.ts'
import { canonicalJson, sha256 } from '../bytes.ts'
import type { AuditEvent, NewEvent } from './audit-event.ts'

export { ChainWalk, parseSigners, type Verification } from '../../../resources/verifier/chain.mjs'
export { type Checkpoint, GENESIS } from '../../../resources/verifier/format.mjs'

export interface Head {
  seq: number
  hash: string
}

/** An event as it is stored and hashed, with its data as canonical JSON. */
export type EventRow = Omit<AuditEvent, 'data'> & { data: string }

export interface SigningKey {
  publicKey: string
  fingerprint: string
  sign(text: string): Signature
}

export function signingKeyOf(privateKey: KeyObject): SigningKey {
  const { crv, x } = createPublicKey(privateKey).export({ format: 'jwk' })
  if (crv !== 'Ed25519' || !x) throw new TypeError('Not an Ed25519 key.')
  const key = Buffer.from(x, 'base64url').toString('hex')
  return {
    publicKey: key,
    fingerprint: fingerprintOf(key),
    sign: (text) => ({ key, signature: sign(null, Buffer.from(text), privateKey).toString('hex') }),
  }
}

/** A database would change or refuse a lone surrogate or a NUL, after it had been hashed. */
const storable = (text: string) => text.toWellFormed().replaceAll('\0', '\uFFFD')

const storableData = (data: unknown): unknown =>
  JSON.parse(
    JSON.stringify(data).replaceAll(/\\\\|\\ud[89a-f]\w\w/g, (escape) =>
      escape === '\\\\' ? escape : '\uFFFD',
    ),
  )

export const contentHashOf = (event: Content): string => sha256(contentJson(event))

export function sealEvent(
  previous: Head,
  event: NewEvent,
  { at, actor, door }: { at: string; actor: Actor; door: Door },
): EventRow {
  const content = {
    seq: previous.seq + 1,
    at,
    actor: storable(actor.id),
    role: actor.role,
    identity: actor.demo ? 'demo' : 'real',
    door,
    action: event.action,
    summary: storable(event.summary),
    projectId: event.projectId ? storable(event.projectId) : null,
    changeId: event.changeId ? storable(event.changeId) : null,
    runId: event.runId ? storable(event.runId) : null,
    data: canonicalJson(storableData(event.data ?? {})),
  } satisfies Content & Omit<EventRow, 'previous' | 'hash'>
  return { ...content, previous: previous.hash, hash: eventHash(previous.hash, contentHashOf(content)) }
}

export const signCheckpoint = (key: SigningKey, from: number, { seq, hash }: Head): Checkpoint => ({
  from,
  seq,
  hash,
  ...key.sign(checkpointText({ from, seq, hash })),
})

export const checkpointIsSigned = (checkpoint: Checkpoint): boolean =>
  isSigned(checkpointText(checkpoint), checkpoint)

/** Data that someone has damaged is shown as it stands, so that the log can still be read. */
export function eventOf(row: EventRow): AuditEvent {
  try {
    return { ...row, data: { ...(JSON.parse(row.data) as AuditEvent['data']) } }
  } catch {
    return { ...row, data: { damaged: row.data } }
  }
}
