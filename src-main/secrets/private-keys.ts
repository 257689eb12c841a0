import { isBlanked, looksRandom } from './placeholders.ts'
import type { Secret } from './secret.ts'

/** Room for the largest RSA key, indented or quoted line by line. */
const MAX_KEY_LENGTH = 20_000
const keyFile = /(^|\/)id_(rsa|dsa|ecdsa|ed25519)$|\.(key|p8|ppk)$|(priv|key)[^/]*\.pem$/i

/** The lines of base64 in `body`, which end where other words begin. An escaped line break is no part of one. */
function keyLines(body: string, offset: number): Secret[] {
  const lines: Secret[] = []
  for (const { 1: run, index } of body.matchAll(/\\+[rn]|([A-Za-z0-9+/=]{2,})/g)) {
    if (run === undefined) continue
    const isFull = run.length >= 40
    if (!isFull && lines.length === 0) continue
    lines.push({
      start: offset + index,
      end: offset + index + run.length,
      kind: 'private-key',
      label: 'Private key',
    })
    if (!isFull) break
  }
  const material = lines.map(({ start, end }) => body.slice(start - offset, end - offset))
  return material.some((line) => looksRandom(line) && !isBlanked(line)) ? lines : []
}

/** One span for each line of a key, so that masking keeps the line numbers and the quoting around them. */
export function findPrivateKeys(text: string, path: string): Secret[] {
  const headers = [...text.matchAll(/-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----/g)]
  // A search hit or a range of lines comes without its header.
  if (headers.length === 0) return keyFile.test(path) && !text.includes('-----BEGIN') ? keyLines(text, 0) : []
  return headers.flatMap((header) => {
    const start = header.index + header[0].length
    const rest = text.slice(start, start + MAX_KEY_LENGTH)
    const footer = rest.indexOf('-----')
    return keyLines(footer === -1 ? rest : rest.slice(0, footer), start)
  })
}
