import { plainText } from '../../sandbox/output.ts'
import { appendLine, emptyReading, type LineReader, type RawTest } from '../reading.ts'
import { compileErrorReader } from './compile-errors.ts'
import type { Crates } from './crates.ts'

const statuses: Record<string, RawTest['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' }
const docTest = /^(.+?) - (.*?) ?\(line (\d+)\)/
const programStarts = /^\s+(?:Running (?:unittests )?(\S+) \(.*[\\/](.+?)-\w+(?:\.exe)?\)|Doc-tests (\S+))$/
const testEnds = /^test (.+?)(?: - (?:should panic|compile fail|compile))? +\.\.\. (ok|FAILED|ignored)\b/
const programFailed = /^error: (test|bench) failed, to rerun /

/** The name of the one result of a program with `harness = false` that names no tests of its own. */
const wholeProgram = '(whole program)'

/** From "running N tests" to "test result". Since edition 2024, documentation tests come in two of these. */
interface Block {
  announced: number
  /** By the name that was printed. */
  tests: Map<string, RawTest>
  explaining?: RawTest
}

interface Program {
  scope: string
  file: string | null
  isDoc: boolean
  /** null until it announces any. */
  tests: RawTest[] | null
  /** What it printed before that. */
  printed: string
}

/** A doc test's name holds its line, which any edit above it would change. Those of one item keep their order. */
function placed({ file: root, isDoc, tests }: Program, crates: Crates): RawTest[] {
  if (!isDoc) return (tests ?? []).map((test) => ({ ...test, file: root && crates.fileOf(root, test.name) }))
  const lineOf = (test: RawTest) => Number(docTest.exec(test.name)?.[3] ?? 0)
  return (tests ?? [])
    .toSorted((a, b) => lineOf(a) - lineOf(b))
    .map((test) => {
      const [, path, item] = docTest.exec(test.name.replaceAll('\\', '/')) ?? []
      return path ? { ...test, file: crates.fileAt(path) ?? path, name: `${path} ${item}`.trim() } : test
    })
}

/** Reads libtest's text, since its JSON needs a nightly compiler. */
export function cargoReader(crates: Crates): LineReader {
  const reading = emptyReading('cargo')
  const compiler = compileErrorReader(crates)
  let program: Program | null = null
  let block: Block | null = null
  let seen = false

  function closeBlock(summary: string | null) {
    if (!program || !block) return
    const printed = [...block.tests.values()]
    // A test that compiles sample files, as trybuild's do, prints a result for each.
    const tests =
      printed.length > block.announced ? printed.filter(({ name }) => !/\.rs\b/.test(name)) : printed
    program.tests = [...(program.tests ?? []), ...tests]
    const passed = tests.filter(({ status }) => status === 'passed').length
    if (!summary?.includes(` ${passed} passed;`) || tests.length !== block.announced) {
      const message = `${program.scope} announced ${block.announced} tests, and its results do not add up: it may have exited early.`
      reading.loadErrors.push({ file: program.file, message })
    }
    block = null
  }

  function closeProgram(status: 'passed' | 'failed') {
    closeBlock(null)
    if (!program) return
    const { scope, file, tests, isDoc, printed } = program
    if (tests || isDoc) reading.tests.push(...placed(program, crates))
    else reading.tests.push({ scope, file, name: wholeProgram, status, message: printed })
    program = null
  }

  function readResult(text: string, { scope, file }: Program, open: Block) {
    const [, name, word = ''] = testEnds.exec(text) ?? []
    const explained = /^---- (.+) stdout ----$/.exec(text)?.[1]
    if (explained) open.explaining = open.tests.get(explained)
    else if (text.startsWith('test result: ')) closeBlock(text)
    else if (text === 'failures:') open.explaining = undefined
    else if (open.explaining) open.explaining.message = appendLine(open.explaining.message, text)
    else if (name) open.tests.set(name, { scope, file, name, status: statuses[word] ?? 'failed' })
  }

  return {
    line(raw) {
      const text = plainText(raw).replaceAll('\x0f', '')
      const [, path, name = '', crate] = programStarts.exec(text) ?? []
      const source = path?.replaceAll('\\', '/')
      if (source ?? crate) {
        closeProgram('passed')
        seen = true
        const scope = source ? `${name} ${source}` : `${crate} doc`
        program = {
          scope,
          file: source ? crates.rootOf(source, name) : null,
          isDoc: !source,
          tests: null,
          printed: '',
        }
      } else if (program && block && !programFailed.test(text)) readResult(text, program, block)
      // Cargo's words may follow a last line that the program left open.
      else if (/error: (test|bench) failed, to rerun /.test(text)) closeProgram('failed')
      else if (program && /^running \d+ tests?$/.test(text))
        block = { announced: Number(/\d+/.exec(text)?.[0]), tests: new Map() }
      else {
        if (program) program.printed = `${program.printed}${text}\n`.slice(-8000)
        compiler.line(text)
      }
    },
    finish() {
      closeProgram('passed')
      reading.loadErrors.push(...compiler.errors())
      return seen || reading.loadErrors.length > 0 ? reading : null
    },
  }
}
