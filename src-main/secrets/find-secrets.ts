import { setImmediate } from 'node:timers/promises'
import { findAssignedSecrets } from './assignments.ts'
import { isStandIn, looksRandom } from './placeholders.ts'
import { findPrivateKeys } from './private-keys.ts'
import { type Secret, spanOf } from './secret.ts'
import { findVendorTokens } from './vendor-tokens.ts'

const CHUNK_LENGTH = 64 * 1024

/** Pieces that end at a line break, or failing that a comma or a space, with a turn of the event loop between them. */
export async function* chunksOf(text: string): AsyncGenerator<{ chunk: string; offset: number }> {
  for (let offset = 0; offset < text.length;) {
    if (offset > 0) await setImmediate()
    const beyond = text.slice(offset + CHUNK_LENGTH, offset + 2 * CHUNK_LENGTH)
    const cut = [beyond.indexOf('\n'), beyond.indexOf(','), beyond.indexOf(' ')].find((at) => at !== -1)
    const end = offset + CHUNK_LENGTH + (cut ?? beyond.length) + 1
    yield { chunk: text.slice(offset, end), offset }
    offset = end
  }
}

const urlPassword = /:\/\/(?<user>[^\s:/?#"'`]{0,128}):(?<value>[^\s/"'`]{3,256})@[\w$[{-]/dg
const authorization = /\b(?:Bearer|Basic) (?<value>[\w.~+/=-]{16,4096})/dg
const webToken = /(?<![\w-])eyJ[\w-]{10,4096}\.eyJ[\w-]{10,4096}\.[\w-]{16,1024}/g

function findInRequests(text: string): Secret[] {
  const secrets: Secret[] = []
  for (const match of text.matchAll(urlPassword)) {
    const span = spanOf(match, 'value')
    const { user, value = '' } = match.groups ?? {}
    if (span && value !== user && !isStandIn(value))
      secrets.push({ ...span, kind: 'url-password', label: 'Password in a URL' })
  }
  for (const { 0: token, index } of text.matchAll(webToken))
    secrets.push({ start: index, end: index + token.length, kind: 'assigned', label: 'JSON Web Token' })
  for (const match of text.matchAll(authorization)) {
    const span = spanOf(match, 'value')
    const value = match.groups?.value ?? ''
    if (span && looksRandom(value) && !isStandIn(value))
      secrets.push({ ...span, kind: 'assigned', label: 'Authorization header' })
  }
  return secrets
}

/** Sorted, with those that overlap joined under the label of the one that starts first. */
export function joinOverlaps<Span extends Pick<Secret, 'start' | 'end'>>(spans: Span[]): Span[] {
  const joined: Span[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else joined.push({ ...span })
  }
  return joined
}

/** In order, and none spans two lines. `path` says how to read the text; leave it out for output and commands. */
export async function findSecrets(text: string, path = ''): Promise<Secret[]> {
  const secrets = findPrivateKeys(text, path)
  for await (const { chunk, offset } of chunksOf(text)) {
    const found = [
      ...(await findVendorTokens(chunk)),
      ...findInRequests(chunk),
      ...findAssignedSecrets(chunk, path),
    ]
    for (const secret of found)
      secrets.push({ ...secret, start: secret.start + offset, end: secret.end + offset })
  }
  return joinOverlaps(secrets)
}

/** One for each credential: the lines of a private key count as the first of them. */
export function distinctSecrets(secrets: Secret[]): Secret[] {
  const continuesKey = (secret: Secret, previous?: Secret) =>
    secret.kind === 'private-key' && previous?.kind === 'private-key' && secret.start - previous.end < 40
  return secrets.filter((secret, index) => !continuesKey(secret, secrets[index - 1]))
}

/** For text that is shown and never restored, such as a command in a decision. */
export async function withoutSecrets(text: string): Promise<string> {
  const secrets = await findSecrets(text)
  return secrets.reduceRight((rest, { start, end }) => `${rest.slice(0, start)}•••${rest.slice(end)}`, text)
}
