import { existsSync } from 'node:fs'
import { glob } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pathInside, readText } from '../../platform/files.ts'
import { plainText } from '../../sandbox/output.ts'
import { appendLine, emptyReading, type LineReader, type RawTest } from '../reading.ts'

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

interface Crates {
  root: string
  members: { folder: string; name: string | undefined }[]
}

export async function findCrates(root: string): Promise<Crates> {
  const manifests = glob('{,*/,*/*/,*/*/*/}Cargo.toml', { cwd: root, exclude: ['target', '**/node_modules'] })
  const members = (await Array.fromAsync(manifests)).map(async (manifest) => ({
    folder: dirname(join(root, manifest)),
    name: /^name\s*=\s*"(.+)"/m.exec((await readText(join(root, manifest))) ?? '')?.[1]?.replaceAll('-', '_'),
  }))
  return { root, members: await Promise.all(members) }
}

/** Cargo gives a source's path from its own crate, which in a workspace may be any member. */
function locate(source: string, program: string | undefined, { root, members }: Crates): string | null {
  const having = members.filter(({ folder }) => existsSync(join(folder, source)))
  const owner = having.length === 1 ? having[0] : having.find(({ name }) => name === program)
  return owner ? pathInside(root, join(owner.folder, source)) : null
}

/** Reads libtest's text, since its JSON needs a nightly compiler. */
export function cargoReader(crates: Crates): LineReader {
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
        const file = source ? locate(source, program, crates) : null
        const scope = source ? `${program} ${source.replaceAll('\\', '/')}` : `${crate} doc`
        binary = { scope, file, announced: 0, tests: new Map() }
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
