import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import canonicalize from 'canonicalize'

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data)

/** RFC 8785 JSON: the same value always gives the same text. */
export const canonicalJson = (value: unknown): string => canonicalize(value) ?? 'null'

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text)

const keepingBom = new TextDecoder('utf-8', { ignoreBOM: true })

/** Keeps a BOM, so that `bytesOf(textOf(bytes))` is `bytes` whenever `isText(bytes)`. */
export const textOf = (bytes: Uint8Array): string => keepingBom.decode(bytes)

export const isText = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0)

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a === null || b === null ? a === b : Buffer.compare(a, b) === 0
}
