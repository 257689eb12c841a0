import { bytesOf, sameBytes, textOf } from '../core/bytes.ts'
import { alignLines, type Replacement } from '../core/edits/align-lines.ts'
import { byteString, linesOf } from '../core/edits/byte-lines.ts'
import { foldRenames, isBinaryEdit } from '../core/edits/line-diff.ts'
import { changesSomething, type FileEdit, isExecutable } from '../core/revision.ts'
import { blobId, encodeLiteral } from './patch/binary.ts'
import { END_OF_MESSAGE } from './patch/mail.ts'
import { quote } from './patch/names.ts'

const CONTEXT = 3

const signed = (sign: string, lines: string[]) =>
  lines.map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n')).join('')

const range = (start: number, length: number) =>
  length === 1 ? `${start + 1}` : `${length === 0 ? start : start + 1},${length}`

function hunkText(before: string[], after: string[], group: Replacement[]): string {
  const [first, last] = [group[0]!, group.at(-1)!]
  const [lead, tail] = [Math.min(CONTEXT, first.start), Math.min(CONTEXT, before.length - last.end)]
  const oldRange = range(first.start - lead, last.end - first.start + lead + tail)
  const newRange = range(first.newStart - lead, last.newEnd - first.newStart + lead + tail)
  let text = `@@ -${oldRange} +${newRange} @@\n`
  let at = first.start - lead
  for (const { start, end, newStart, newEnd } of group) {
    text +=
      signed(' ', before.slice(at, start)) +
      signed('-', before.slice(start, end)) +
      signed('+', after.slice(newStart, newEnd))
    at = end
  }
  return text + signed(' ', before.slice(at, at + tail))
}

function hunksText({ base, next }: FileEdit): string {
  const [before, after] = [base ? linesOf(textOf(base)) : [], next ? linesOf(textOf(next)) : []]
  const groups: Replacement[][] = []
  for (const replacement of alignLines(before, after)) {
    const open = groups.at(-1)
    if (open && replacement.start - open.at(-1)!.end <= 2 * CONTEXT) open.push(replacement)
    else groups.push([replacement])
  }
  return groups.map((group) => hunkText(before, after, group)).join('')
}

const gitMode = (mode: number) => (isExecutable(mode) ? '100755' : '100644')

function headerLines({ path, base, next, baseMode, mode, renamedFrom }: FileEdit): string[] {
  const lines = [`diff --git ${quote(`a/${renamedFrom ?? path}`)} ${quote(`b/${path}`)}`]
  if (!base) lines.push(`new file mode ${gitMode(mode)}`)
  else if (!next) lines.push(`deleted file mode ${gitMode(baseMode)}`)
  else if (gitMode(baseMode) !== gitMode(mode))
    lines.push(`old mode ${gitMode(baseMode)}`, `new mode ${gitMode(mode)}`)
  if (renamedFrom !== undefined) lines.push(`rename from ${quote(renamedFrom)}`, `rename to ${quote(path)}`)
  return lines
}

/** `complete` adds what git needs and a reader doesn't: the blob ids, and the content of binary files. */
function fileDiff(edit: FileEdit, complete: boolean): string {
  const { path, base, next, renamedFrom } = edit
  const lines = headerLines(edit)
  if (sameBytes(base, next)) return lines.length > 1 ? `${lines.join('\n')}\n` : ''
  if (complete) lines.push(`index ${blobId(base)}..${blobId(next)}`)
  const header = `${lines.join('\n')}\n`
  const [from, to] = [
    base ? quote(`a/${renamedFrom ?? path}`) : '/dev/null',
    next ? quote(`b/${path}`) : '/dev/null',
  ]
  if (isBinaryEdit(edit)) {
    if (!complete) return `${header}Binary files ${from} and ${to} differ\n`
    return `${header}GIT binary patch\n${[next, base].map((bytes) => encodeLiteral(bytes ?? new Uint8Array())).join('')}`
  }
  const hunks = hunksText(edit)
  // The tab tells `patch` where a name with spaces ends.
  const ended = (name: string) => (name.includes(' ') ? `${name}\t` : name)
  return hunks ? `${header}--- ${ended(from)}\n+++ ${ended(to)}\n${hunks}` : header
}

const diffOf = (edits: readonly FileEdit[], complete: boolean) =>
  foldRenames(edits.filter(changesSomething))
    .map((edit) => fileDiff(edit, complete))
    .join('')

export const unifiedDiff = (edits: readonly FileEdit[]): string => diffOf(edits, false)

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
    END_OF_MESSAGE.test(line) || /^(>?From[ :]|Subject:|Date:|\[PATCH|@@ |Only in |Binary files )/i.test(line)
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
  const body = `${message}\n---\n${diffOf(edits, true)}`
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
