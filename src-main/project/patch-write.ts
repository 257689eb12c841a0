import { bytesOf } from '../core/bytes.ts'
import { byteString } from '../core/edits/byte-lines.ts'
import { unifiedDiff } from '../core/edits/unified-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { END_OF_MESSAGE } from './patch/mail.ts'
import { omissionIn } from './patch/omissions.ts'

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim()

const hexEscape = (byte: string) => `=${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`

function headerText(text: string, plain: RegExp): string {
  return plain.test(text) && !text.includes('=?')
    ? text
    : `=?UTF-8?q?${byteString(bytesOf(text)).replace(/[^a-z0-9]/gi, hexEscape)}?=`
}

/** Indents each line that git would take for the start of the patch, a header or another mail. */
function asMessage(reason: string): string {
  const special = (line: string) =>
    END_OF_MESSAGE.test(line) ||
    /^(>?From[ :]|Subject:|Date:|\[PATCH|@@ )/i.test(line) ||
    omissionIn(line) !== null
  return reason
    .trim()
    .replaceAll('\0', '')
    .split(/\r\n|[\r\n]/)
    .map((line) => (special(line) ? ` ${line}` : line))
    .join('\n')
}

interface MailedChange {
  title: string
  reason: string
  /** A name, or `Name <address>`. */
  author: string
  date: string | Date
  digest: string
  edits: readonly FileEdit[]
}

/** One commit for `git am`, with the revision's digest as a trailer. */
export function mailPatch({ title, reason, author, date, digest, edits }: MailedChange): string {
  const [, name = oneLine(author), address = 'countersign@localhost'] =
    /^(.+) <([^\s<>]+@[^\s<>]+)>$/.exec(oneLine(author)) ?? []
  const message = [asMessage(reason), `Countersign-Digest: ${digest}`].filter(Boolean).join('\n\n')
  const body = `${message}\n---\n${unifiedDiff(edits, true)}`
  // `git am` drops a bare carriage return, but keeps an encoded one.
  const encoded = body.includes('\r')
  return [
    `From ${'0'.repeat(40)} Mon Sep 17 00:00:00 2001`,
    `From: ${headerText(name, /^[\w ./-]*$/)} <${address}>`,
    `Date: ${new Date(date).toUTCString().replace('GMT', '+0000')}`,
    `Subject: [PATCH] ${headerText(oneLine(title), /^[ -~]*$/)}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    `Content-Transfer-Encoding: ${encoded ? 'quoted-printable' : '8bit'}`,
    '',
    encoded ? body.replace(/[=\r]|[ \t](?=\n)/g, hexEscape) : body,
  ].join('\n')
}
