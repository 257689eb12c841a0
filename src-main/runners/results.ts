import { isAbsolute } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { LoadError, TestResult } from '../core/check.ts'
import { pathInside } from '../platform/files.ts'
import { plainText } from '../sandbox/output.ts'
import type { Reading } from './reading.ts'

/** Makes the paths and file URLs under `roots` relative, in any text. */
export function pathShortener(roots: string[]): (text: string) => string {
  const forms = roots.flatMap((root) => [pathToFileURL(root).href, `file://${root}`, root])
  const literals = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const pattern = new RegExp(`(?<![\\w./-])(?:${literals.join('|')})(?:([\\\\/])|(?![\\w.-]))`, 'g')
  return (text) => text.replace(pattern, (_, separator) => (separator ? '' : '.'))
}

const noise = /^\s+at .*(node:internal|node:async_hooks|node:events|resources[\\/]runners[\\/]).*\n?/gm

/** The end of the output, which is where a crash explains itself. */
const outputTail = (output: string): string => output.trim().split('\n').slice(-40).join('\n').slice(-4000)

/** Merges the readings into one result that does not depend on where the workspace is. */
export function mergeReadings(
  readings: Reading[],
  { roots, exitCode, output }: { roots: string[]; exitCode: number | null; output: string },
): { tests: TestResult[]; loadErrors: LoadError[] } {
  const places = new Map<string, string>()
  const relative = (file: string | null) => {
    if (file === null || !isAbsolute(file)) return file
    const place = places.get(file) ?? roots.map((root) => pathInside(root, file)).find(Boolean) ?? file
    places.set(file, place)
    return place
  }
  const shorten = pathShortener(roots)
  const tidy = (message: string) => shorten(plainText(message).replace(noise, '')).trim()
  const uses = new Map<string, number>()

  const tests = readings
    .flatMap((reading) => reading.tests)
    .map(({ scope, status, message, ...test }): TestResult => {
      const file = relative(test.file)
      const name = shorten(test.name)
      const place = scope ?? file
      // Go calls the package at the top of a module ".".
      const base = place && place !== '.' ? `${place} > ${name}` : name
      const use = (uses.get(base) ?? 0) + 1
      uses.set(base, use)
      const explanation = status === 'failed' && message ? { message: tidy(message) } : {}
      return { id: use === 1 ? base : `${base} (#${use})`, name, file, status, ...explanation }
    })

  const loadErrors = readings
    .flatMap((reading) => reading.loadErrors)
    .map(({ file, message }) => ({ file: relative(file), message: tidy(message) }))
  const unexplained =
    exitCode !== 0 && loadErrors.length === 0 && !tests.some(({ status }) => status === 'failed')
  const blameRunner = (what: string) =>
    loadErrors.push({ file: null, message: `${what}\n${tidy(outputTail(output))}`.trim() })
  if (readings.some(({ cutShort }) => cutShort)) blameRunner('The tests ended before all had reported.')
  else if (unexplained) blameRunner('The command failed although no test did.')
  return { tests, loadErrors }
}
