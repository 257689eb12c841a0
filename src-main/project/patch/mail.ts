import { textOf } from '../../core/bytes.ts'
import { BOM, byteString, fromByteString } from '../../core/edits/byte-lines.ts'

export interface Mail {
  title: string | null
  reason: string | null
  /** One character for each byte. */
  body: string
  /** The line of the patch file on which `body` starts. */
  firstLine: number
}

/** Where git takes a mail's message to end and its patch to start. */
export const END_OF_MESSAGE = /^(---(\s|$)|diff -|Index: )/m

const NEXT_MAIL = /^(?=From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}\s*$)/m

const fromQuotedPrintable = (text: string) =>
  text.replace(/=(?:\r?\n|([0-9A-F]{2}))/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : '',
  )

const fromBase64 = (text: string) => Buffer.from(text, 'base64').toString('latin1')

const asText = (bytes: string) => textOf(fromByteString(bytes)).replaceAll('\r\n', '\n').trim() || null

function decodeHeader(value: string): string {
  return value.replace(/=\?[^?]+\?([bq])\?([^?]*)\?=(\s+(?==\?))?/gi, (_, kind: string, text: string) =>
    kind.toLowerCase() === 'b' ? fromBase64(text) : fromQuotedPrintable(text.replaceAll('_', ' ')),
  )
}

function messageIn(body: string): string {
  const end = body.search(END_OF_MESSAGE)
  return end < 0 ? body : body.slice(0, end)
}

function readMail(text: string, firstLine: number): Mail {
  const lead = messageIn(text)
  const head = /^\s*[^]*?\n\r?\n/.exec(lead)?.[0] ?? lead
  const header = (name: string) =>
    new RegExp(`^${name}:(.*(\\r?\\n[ \\t].*)*)`, 'im')
      .exec(head)?.[1]
      ?.replace(/\s*\n\s*/g, ' ')
      .replace(/^ +| +$/g, '')
  const subject = header('Subject')
  if (subject === undefined) {
    // The output of `git show` has the message indented under its own header.
    const message = /^commit [0-9a-f]{7}/.test(head) ? lead.slice(head.length).replace(/^ {4}/gm, '') : ''
    const [title = '', ...rest] = message.split('\n')
    return { title: asText(title), reason: asText(rest.join('\n')), body: text, firstLine }
  }
  const decode = { base64: fromBase64, 'quoted-printable': fromQuotedPrintable }[
    header('Content-Transfer-Encoding')?.toLowerCase() ?? ''
  ]
  const body = (decode ?? String)(text.slice(head.length))
  const title = asText(decodeHeader(subject).replace(/^(\[[^\]]*(PATCH|RFC)[^\]]*\]\s*)+/i, ''))
  return { title, reason: asText(messageIn(body)), body, firstLine: firstLine + head.split('\n').length - 1 }
}

/** A diff with no mail around it counts as one mail without a title. */
export function splitMails(patch: Uint8Array): Mail[] {
  const text = byteString(patch)
  let firstLine = 1
  return (text.startsWith(BOM) ? text.slice(BOM.length) : text).split(NEXT_MAIL).map((part) => {
    const mail = readMail(part, firstLine)
    firstLine += part.split('\n').length - 1
    return mail
  })
}
