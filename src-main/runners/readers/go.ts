import { posix } from 'node:path'
import { appendLine, emptyReading, type LineReader, neverEnded, type RawTest } from './reading.ts'

interface GoEvent {
  Action: string
  Package?: string
  ImportPath?: string
  FailedBuild?: string
  Test?: string
  Output?: string
}

export const goModuleName = (goMod: string | null): string | null =>
  /^module\s+"?([^\s"]+)/m.exec(goMod ?? '')?.[1] ?? null

function parseEvent(line: string): GoEvent | null {
  try {
    return line.startsWith('{"') ? (JSON.parse(line) as GoEvent) : null
  } catch {
    return null
  }
}

const statuses: Record<string, RawTest['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' }
const routine = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|SKIP)|PASS$)/

/** Go names a test's file without its folder. */
const withFolder = (line: string, folder: string) =>
  line.replace(
    /^(\s+)([\w.-]+\.go:\d+)/,
    (_, indent: string, place: string) => indent + posix.join(folder, place),
  )

/**
 * Reads `go test -json`, and hands `show` what a plain `go test` would print.
 * Go builds and runs whole packages, so a result's file is its package's folder.
 */
export function goReader(moduleName: string | null, show: (text: string) => void): LineReader {
  const reading = emptyReading('go')
  const tests = new Map<string, RawTest>()
  const printed = new Map<string, string>()
  const packagesWithFailures = new Set<string>()
  let seen = false

  const folderOf = (name: string) =>
    moduleName && `${name}/`.startsWith(`${moduleName}/`) ? posix.relative(moduleName, name) || '.' : name

  function take({ Action, ImportPath, Package = ImportPath ?? '', FailedBuild, Test, Output }: GoEvent) {
    const key = Test ? `${Package} ${Test}` : Package
    const scope = folderOf(Package)
    const status = statuses[Action]
    if (Output !== undefined) {
      const text = Output.trimEnd()
      if (routine.test(text)) return
      show(`${text}\r\n`)
      printed.set(key, appendLine(printed.get(key), withFolder(text, scope)))
    } else if (Test && (status || Action === 'run')) {
      const message = status === 'failed' ? printed.get(key) : status ? undefined : neverEnded
      tests.set(key, { name: Test, file: scope, status: status ?? 'failed', message })
      if (status === 'failed') packagesWithFailures.add(Package)
    } else if (status === 'failed' && !packagesWithFailures.has(Package)) {
      reading.loadErrors.push({
        file: scope,
        message: printed.get(FailedBuild ?? Package) ?? 'The package failed.',
      })
    }
  }

  return {
    line(text) {
      const event = parseEvent(text)
      seen ||= event !== null
      if (event) take(event)
      else show(`${text}\r\n`)
    },
    finish() {
      for (const [key, test] of tests)
        if (test.message === neverEnded) test.message += `\n${printed.get(key) ?? ''}`
      return seen ? { ...reading, tests: [...tests.values()] } : null
    },
  }
}
