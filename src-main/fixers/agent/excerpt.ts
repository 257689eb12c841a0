import { count } from '../../core/words.ts'
import { type FileView, splitLines } from './project-view.ts'
import { thoseThatFit, tokensIn } from './tokens.ts'

const LONGEST_LINE = 1000

export const shortLine = (line: string): string =>
  line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()} [the line goes on]` : line

export const numbered = (lines: readonly string[], firstLine = 1): string[] =>
  lines.map((line, index) => `${firstLine + index}| ${shortLine(line)}`)

/** `lines` are numbered already. */
export function fileBlock(path: string, lines: readonly string[], isPart: boolean): string {
  return `<file path=${JSON.stringify(path)}${isPart ? ' part="true"' : ''}>\n${lines.join('\n')}\n</file>`
}

const LINES_AROUND = 12

/** The whole file if it fits in `tokens`; else what surrounds the `focus` lines, in their order, or its start. */
function excerpt({ path, text }: FileView, focus: readonly number[], tokens: number): string {
  const lines = numbered(splitLines(text))
  const start = thoseThatFit(lines, tokens)
  if (start.length === lines.length || focus.length === 0) {
    return fileBlock(path, start, start.length < lines.length)
  }
  const shown = new Set<number>()
  let left = tokens
  for (const line of focus) {
    for (let step = 0; step <= 2 * LINES_AROUND && left > 0; step++) {
      const index = line - 1 + (step % 2 === 0 ? step / 2 : -(step + 1) / 2)
      if (shown.has(index) || lines[index] === undefined) continue
      shown.add(index)
      left -= tokensIn(lines[index]) + 1
    }
  }
  return fileBlock(
    path,
    lines.filter((_, index) => shown.has(index)),
    true,
  )
}

/** Excerpts of the first files, as many as `tokens` has useful room for. */
export function excerpts(files: readonly (FileView & { focus: number[] })[], tokens: number) {
  const blocks: string[] = []
  let left = tokens
  for (const [index, file] of files.entries()) {
    if (left < 100) break
    const block = excerpt(file, file.focus, index === files.length - 1 ? left : left * 0.7)
    blocks.push(block)
    left -= tokensIn(block)
  }
  return { text: blocks.join('\n'), files: files.slice(0, blocks.length).map(({ path }) => path) }
}

export function fileList(paths: readonly string[], tokens: number): string {
  const shown = thoseThatFit(paths, tokens)
  const rest = paths.length - shown.length
  return [...shown, ...(rest > 0 ? [`[and ${count(rest, 'more file')}]`] : [])].join('\n')
}
