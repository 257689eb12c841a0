import { posix } from 'node:path'
import { appendLine, emptyReading, neverEnded, type RawTest, type Reading } from '../reading.ts'

interface GoEvent {
  Action: string
  Package?: string
  ImportPath?: string
  FailedBuild?: string
  Test?: string
  Output?: string
}

export interface GoModule {
  folder: string
  name: string
}

function parseEvent(line: string): GoEvent | null {
  try {
    return line.startsWith('{"') ? (JSON.parse(line) as GoEvent) : null
  } catch {
    return null
  }
}

const statuses: Record<string, RawTest['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' }
const routine = /^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|SKIP)|PASS$|coverage: .* of statements in )/

/** Go names a test's file without its folder. */
const withFolder = (line: string, folder: string) =>
  line.replace(
    /^(\s+)([\w.-]+\.go:\d+)/,
    (_, indent: string, place: string) => indent + posix.join(folder, place),
  )

/** Reads `go test -json`. For each event, `line` gives what a plain `go test` would print. */
export function goReader(modules: GoModule[]) {
  const reading = emptyReading('go')
  const tests = new Map<string, RawTest>()
  const printed = new Map<string, string>()
  const packagesWithFailures = new Set<string>()
  let seen = false

  const longestFirst = modules.toSorted((a, b) => b.name.length - a.name.length)
  function folderOf(name: string): string {
    const module = longestFirst.find((one) => `${name}/`.startsWith(`${one.name}/`))
    return module ? posix.join(module.folder, posix.relative(module.name, name)) : name
  }

  function take({
    Action,
    ImportPath,
    Package = ImportPath ?? '',
    FailedBuild,
    Test,
    Output,
  }: GoEvent): string {
    const key = Test ? `${Package} ${Test}` : Package
    const scope = folderOf(Package)
    const status = statuses[Action]
    if (Output !== undefined) {
      const text = Output.trimEnd()
      if (routine.test(text)) return ''
      printed.set(key, appendLine(printed.get(key), withFolder(text, scope)))
      return `${text}\r\n`
    }
    if (Test && (status || Action === 'run')) {
      const message = status === 'failed' ? printed.get(key) : status ? undefined : neverEnded
      tests.set(key, { name: Test, file: scope, status: status ?? 'failed', message })
      if (status === 'failed') packagesWithFailures.add(Package)
    } else if (status === 'failed' && !packagesWithFailures.has(Package)) {
      reading.loadErrors.push({
        file: scope,
        message: printed.get(FailedBuild ?? Package) ?? 'The package failed.',
      })
    }
    return ''
  }

  return {
    line: (text: string): string | undefined => {
      const event = parseEvent(text)
      seen ||= event !== null
      return event ? take(event) : undefined
    },
    finish(): Reading | null {
      for (const [key, test] of tests)
        if (test.message === neverEnded) test.message += `\n${printed.get(key) ?? ''}`
      return seen ? { ...reading, tests: [...tests.values()] } : null
    },
  }
}
