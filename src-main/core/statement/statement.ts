// An in-toto statement in a DSSE envelope: https://github.com/in-toto/attestation/tree/main/spec/v1
import { z } from 'zod'
import { fingerprintOf, isSigned } from '../../../resources/verifier/format.mjs'
import type { SigningKey } from '../../core/audit/chain.ts'

export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1'
export const PREDICATE_TYPE = 'urn:countersign:approval:v1'
const PAYLOAD_TYPE = 'application/vnd.in-toto+json'

const sha256 = z.string().regex(/^[0-9a-f]{64}$/)
export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'must be the full id of a commit')
const amounts = z.record(z.string(), z.int())

/** Words are plain strings, so that a statement from a later version still reads. */
const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  /** Each file as it was committed. For a change that only deletes, the revision itself. */
  subject: z.array(z.object({ name: z.string(), digest: z.object({ sha256 }) })).min(1),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: z.object({
    change: z.object({ id: z.string(), revision: z.int(), digest: sha256, author: z.string() }),
    edits: z.object({
      digest: sha256,
      /** How many of the subjects are files. */
      files: z.int(),
      deleted: z.array(z.string()).optional(),
      renamed: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
    }),
    git: z.object({ root: objectId.nullable(), base: objectId, parent: objectId }),
    proof: z.object({
      result: z.string(),
      tests: amounts.nullable(),
      coverage: amounts.nullable(),
      mutants: amounts.nullable(),
      sandboxed: z.boolean(),
    }),
    policy: z.object({ version: z.int(), sha256, decision: z.string(), approvalsNeeded: z.int() }),
    requester: z.string(),
    approvals: z.array(z.object({ actor: z.string(), role: z.string(), at: z.string() })),
    identity: z.enum(['demo', 'real']),
    signedAt: z.string(),
    /** The raw Ed25519 key, in hex. Its SHA-256 is the fingerprint. */
    publicKey: sha256,
  }),
})

export type Statement = z.infer<typeof statementSchema>

export const envelopeSchema = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.base64(),
  signatures: z.array(z.object({ keyid: z.string(), sig: z.base64() })).min(1),
})

export type Envelope = z.infer<typeof envelopeSchema>

/** DSSE's pre-authentication encoding. No text that the key signs for the audit log starts this way. */
const signedText = (payload: string) =>
  `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${Buffer.byteLength(payload)} ${payload}`

export function seal(statement: Statement, key: SigningKey): Envelope {
  const payload = JSON.stringify(statement)
  const sig = Buffer.from(key.sign(signedText(payload)).signature, 'hex').toString('base64')
  return {
    payloadType: PAYLOAD_TYPE,
    payload: Buffer.from(payload).toString('base64'),
    signatures: [{ keyid: key.fingerprint, sig }],
  }
}

export interface Signed {
  statement: Statement
  /** Whose signature it has. Whether to trust them is the reader's to say. */
  signer: string
}

/** null when it is damaged, or is not signed by the key that it names. */
export function unseal(json: string): Signed | null {
  try {
    const { payload, signatures } = envelopeSchema.parse(JSON.parse(json))
    const text = Buffer.from(payload, 'base64').toString()
    const statement = statementSchema.parse(JSON.parse(text))
    const key = statement.predicate.publicKey
    const valid = signatures.some(({ sig }) =>
      isSigned(signedText(text), { key, signature: Buffer.from(sig, 'base64').toString('hex') }),
    )
    return valid ? { statement, signer: fingerprintOf(key) } : null
  } catch {
    return null
  }
}

/** The files that a statement is about, each with the path that it had before if it was renamed. */
export function filesOf({ subject, predicate: { edits } }: Statement) {
  const oldPaths = new Map(edits.renamed?.map(({ from, to }) => [to, from]))
  return [
    ...subject
      .slice(0, edits.files)
      .map(({ name, digest }) => ({ path: name, from: oldPaths.get(name) ?? null, sha256: digest.sha256 })),
    ...(edits.deleted ?? []).map((path) => ({ path, from: null, sha256: null })),
  ]
}
