import { splitLines } from '../project-view.ts'

const comment = /(?:^|\s)(?:\/\/|#|\{?\/\*|<!--|--)(.*)|^\s*(\.{3}.*|….*|[[(].*[\])])\s*$/
const standsForCode = new RegExp(
  [
    /^\W*(\.{3}|…)\W*$/,
    /\b(rest|remainder) of\b/,
    /\b(rest|remaining|existing|other|previous|original|more)\b.*(\.{3}|…|\b(same|here|as is|follows?)\b)/,
    /(\.{3}|…).*\b(rest|remaining|existing|other|previous|original|more)\b/,
    /\b(unchanged|omitted|truncated|for brevity|as before|no changes?|left out|the line goes on)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)

const codeLines = (text: string) =>
  splitLines(text)
    .map((line) => line.trim())
    .filter(Boolean)

/** A new comment that stands in for code which the text drops, or null. */
export function placeholderIn(before: string, after: string): string | null {
  const [old, next] = [codeLines(before), codeLines(after)]
  const [wasThere, isThere] = [new Set(old), new Set(next)]
  const dropped = old.filter((line) => !isThere.has(line)).length
  const added = next.filter((line) => !wasThere.has(line))
  const placeholder = added.find((line) => {
    const [, remark, bare] = comment.exec(line) ?? []
    return standsForCode.test(remark ?? bare ?? '')
  })
  // An honest comment can use these words too, but then no code goes missing.
  return placeholder !== undefined && dropped >= added.length && dropped > 1 ? placeholder : null
}

/** A long file that comes back less than half its size was more likely cut off than rewritten. */
export function shrinksTooMuch(before: string, after: string): boolean {
  const lines = codeLines(before).length
  return lines >= 30 && codeLines(after).length < lines / 2
}
