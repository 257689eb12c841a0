import { fileURLToPath } from 'node:url'
import type { LoadError } from '../../core/check.ts'
import { appendLine } from '../reading.ts'

const path = String.raw`((?:file:|/|[A-Za-z]:\\).*?\.(?:java|kt|groovy|scala))`

/** The first line of an error: through Maven; from Kotlin; from javac; from Groovy. */
const headings = [
  new RegExp(String.raw`^\[(?:ERROR|Error)\] ${path}: ?[[(]?\d`),
  new RegExp(String.raw`^e: ${path}: ?\(?\d`),
  new RegExp(String.raw`^${path}:\d+: error: `),
  new RegExp(String.raw`^${path}: \d+: `),
]

/** Collects the compiler's errors from a build's output, as one load error for each file. */
export function compileErrorReader() {
  const byFile = new Map<string, string>()
  const seen = new Set<string>()
  let current: string | null = null
  // After a heading of its own, a compiler quotes the line, however that is indented.
  let quotesSource = false
  return {
    line(text: string): void {
      const place = headings.map((heading) => heading.exec(text)?.[1]).find(Boolean)
      if (place) {
        // Build tools repeat the errors in their summary.
        current = seen.has(text) ? null : place
        seen.add(text)
      } else if (!quotesSource && !/^(\[ERROR\] )?\s+\S/.test(text)) current = null
      quotesSource = place !== undefined && text.startsWith(place)
      if (current) byFile.set(current, appendLine(byFile.get(current), text.replace(/^\[ERROR\] /, '')))
    },
    errors: (): LoadError[] =>
      [...byFile].map(([file, message]) => ({
        file: file.startsWith('file:') ? fileURLToPath(file) : file.replace(/^\/(?=[A-Za-z]:)/, ''),
        message,
      })),
  }
}
