import type { LoadError } from '../../core/check.ts'
import { appendLine } from '../reading.ts'
import type { Crates } from './crates.ts'

/** Collects rustc's errors as one load error for each file. */
export function compileErrorReader(crates: Crates) {
  const errors: LoadError[] = []
  let current: LoadError | null = null
  let failed = false
  return {
    line(text: string): void {
      if (text.startsWith('error: could not compile ')) [failed, current] = [true, null]
      else if (/^error(\[E\d+\])?: /.test(text)) errors.push((current = { file: null, message: '' }))
      else if (text === '') current = null
      if (!current) return
      current.message = appendLine(current.message, text)
      // An error in a macro's expansion names the macro's file first, which may not be the project's.
      const place = /^\s*(?:-->|:::) (.+?):\d+:\d+$/.exec(text)?.[1]
      if (place) current.file ??= crates.fileAt(place.replaceAll('\\', '/'))
    },
    errors(): LoadError[] {
      const placed = failed ? errors.filter(({ file }) => file !== null) : []
      return [...Map.groupBy(placed, ({ file }) => file)].map(([file, own]) => ({
        file,
        // A library is compiled twice, with and without its tests.
        message: [...new Set(own.map(({ message }) => message))].reduce(appendLine, ''),
      }))
    },
  }
}
