import { plainText } from '../output.ts'
import { appendLine, emptyReading, type LineReader, type RawTest } from './reading.ts'

const statuses: Record<string, RawTest['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' }
const docTest = /^(.+?) - (.*?) ?\(line (\d+)\)/

/** One test program's tests, by the name that it printed. */
interface Binary {
  scope: string
  file: string | null
  announced: number
  tests: Map<string, RawTest>
}

/** A doc test's name holds its line, which any edit above it would change. */
function stableTests({ tests }: Binary): RawTest[] {
  const lineOf = (test: RawTest) => Number(docTest.exec(test.name)?.[3] ?? 0)
  return [...tests.values()]
    .sort((a, b) => lineOf(a) - lineOf(b))
    .map((test) => {
      const [, file, item] = docTest.exec(test.name) ?? []
      return file ? { ...test, file, name: `${file} ${item}`.trim() } : test
    })
}

/** Reads libtest's text, since its JSON needs a nightly compiler. */
export function cargoReader(): LineReader {
  const reading = emptyReading('cargo')
  let binary: Binary | null = null
  let explaining: RawTest | undefined
  let seen = false

  function close(summary: string | null) {
    if (!binary) return
    reading.tests.push(...stableTests(binary))
    const passed = [...binary.tests.values()].filter(({ status }) => status === 'passed').length
    if (!summary?.includes(` ${passed} passed;`) || binary.tests.size !== binary.announced) {
      const message = `${binary.scope} announced ${binary.announced} tests, and its results do not add up: it may have exited early.`
      reading.loadErrors.push({ file: binary.file, message })
    }
    binary = null
    explaining = undefined
  }

  return {
    line(raw) {
      const text = plainText(raw).replaceAll('\x0f', '')
      const [, source, program, crate] =
        /^\s+(?:Running (?:unittests )?(\S+) \(.*[\\/](.+?)-\w+(?:\.exe)?\)|Doc-tests (\S+))$/.exec(text) ??
        []
      if (source ?? crate) {
        close(null)
        seen = true
        const file = source?.replaceAll('\\', '/') ?? null
        binary = { scope: file ? `${program} ${file}` : `${crate} doc`, file, announced: 0, tests: new Map() }
      }
      if (!binary) return
      const result = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/.exec(text)
      const explained = /^---- (.+) stdout ----$/.exec(text)?.[1]
      if (explained) explaining = binary.tests.get(explained)
      else if (text.startsWith('test result: ')) close(text)
      else if (text === 'failures:') explaining = undefined
      else if (explaining) explaining.message = appendLine(explaining.message, text)
      else if (result?.[1] && result[2]) {
        const { scope, file } = binary
        binary.tests.set(result[1], { scope, file, name: result[1], status: statuses[result[2]] ?? 'failed' })
      } else binary.announced += Number(/^running (\d+) tests?$/.exec(text)?.[1] ?? 0)
    },
    finish() {
      close(null)
      return seen ? reading : null
    },
  }
}
