import { bytesOf, sameBytes, textOf } from '../bytes.ts'
import { changesSomething, type FileEdit, isExecutable } from '../revision.ts'
import { alignLines, type Replacement } from './align-lines.ts'
import { byteString, linesOf } from './byte-lines.ts'
import { blobId, encodeLiteral } from './git-binary.ts'
import { foldRenames, isBinaryEdit } from './line-diff.ts'

const CONTEXT = 3

function quote(name: string): string {
  if (/^[ -~]*$/.test(name) && !/["\\]| $/.test(name)) return name
  const escape = (byte: string) =>
    /["\\]/.test(byte) ? `\\${byte}` : `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`
  return `"${byteString(bytesOf(name)).replace(/["\\]|[^ -~]/g, escape)}"`
}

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

export const unifiedDiff = (edits: readonly FileEdit[], complete = false): string =>
  foldRenames(edits.filter(changesSomething))
    .map((edit) => fileDiff(edit, complete))
    .join('')
