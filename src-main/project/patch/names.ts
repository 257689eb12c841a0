import { isText, textOf } from '../../core/bytes.ts'
import { fromByteString } from '../../core/edits/byte-lines.ts'
import { Refusal } from '../../core/refusal.ts'

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`

/** A name as a patch spells it, in git's C-style quotes or without. */
export function unquote(name: string): string {
  const unescape = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code)
  const bytes = fromByteString(
    /^".*"$/.test(name) ? name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescape) : name,
  )
  if (!isText(bytes))
    throw new Refusal('invalid', `The file name ${name} is not UTF-8. Save the patch as UTF-8.`)
  return textOf(bytes)
}

const NAME_AND_TIME = new RegExp(String.raw`^(${QUOTED}|[^\t]*?)(?:\t(.*)| +(\d{4}-\d\d-\d\d \d\d:.*)| *)$`)

/** The rest of a `---` or `+++` line. `diff -N` marks a file that isn't there by dating it at the epoch. */
export function readFileLine(rest: string): { name: string | null; atEpoch: boolean } {
  const [, name = rest, afterTab, afterSpaces] = NAME_AND_TIME.exec(rest) ?? []
  const atEpoch = Date.parse(afterTab ?? afterSpaces ?? '') === 0
  return { name: name === '/dev/null' ? null : unquote(name), atEpoch }
}

const withoutPrefix = (name: string) => name.slice(name.indexOf('/') + 1)

/** The path in `diff --git a/PATH b/PATH`, whatever the prefixes. null when the two differ, as in a rename. */
export function pathInGitLine(rest: string): string | null {
  for (const { index } of rest.slice(0, 10_000).matchAll(/ /g)) {
    const [before, after] = [rest.slice(0, index), rest.slice(index + 1).trimEnd()]
    if (before === after) return unquote(before)
    if (before.includes('/') && withoutPrefix(before) === withoutPrefix(after))
      return withoutPrefix(unquote(before))
  }
  return null
}

/** The paths that a plain diff's two names may stand for, the likeliest first. */
export function pathsInPlainDiff(before: string | null, after: string | null): string[] {
  if (before === null) return [after!.replace(/^b\//, '')]
  if (after === null) return [before.replace(/^a\//, ''), before]
  if (before === after) return [after, after.replace(/^[ab]\//, '')]
  const [old, now] = [before.split('/'), after.split('/')]
  let shared = 0
  while (shared < old.length && old.at(-1 - shared) === now.at(-1 - shared)) shared++
  if (shared > 0) return [now.slice(-shared).join('/'), after, before]
  const prefixed = before.startsWith('a/') && after.startsWith('b/')
  return prefixed ? [withoutPrefix(after), withoutPrefix(before)] : [after, before]
}
