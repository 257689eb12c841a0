// The flags that make pytest, Go and Cargo report every test. Node's runners get theirs from the preload.
import { join, posix } from 'node:path'
import type { Selection } from './selection.ts'

/** The environment has a size limit, and running more tests is harmless. */
const MOST_IGNORED = 500

const quoted = (text: string) => `'${text.replaceAll("'", `'"'"'`)}'`

export function pytestOptions(xml: string, cwd: string, selection: Selection | null): string {
  const ignored = selection?.skipped.filter((file) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(file)) ?? []
  const flags = [
    `--junitxml=${xml}`,
    '-o',
    'junit_family=xunit1',
    '--continue-on-collection-errors',
    '--maxfail=0',
  ]
  return [...flags, ...ignored.slice(0, MOST_IGNORED).map((file) => `--ignore=${join(cwd, file)}`)]
    .map(quoted)
    .join(' ')
}

const pytestCall =
  /((?:^|[;&|(])\s*(?:\w+=\S* +)*(?:\S+ (?:run )?-m |\w+ run |\S*[\\/])?pytest)(?= |$)([^&|;]*)/g

/** Each call gets a report of its own, in place of any that it asks for. pytest expands the variable. */
export function pytestCommand(command: string): string {
  let calls = 0
  return command.replace(pytestCall, (_, program: string, flags: string) => {
    const kept = flags.replace(/ --junit-?xml[= ]("[^"]*"|'[^']*'|\S+)/g, '')
    return `${program} "--junitxml=$COUNTERSIGN_REPORTS/pytest-${calls++}.xml"${kept}`
  })
}

export function goCommand(command: string, selection: Selection | null): string {
  const folders = new Set(
    selection?.wanted.filter((file) => file.endsWith('_test.go')).map((file) => `./${posix.dirname(file)}`),
  )
  const plain = folders.size > 0 && [...folders].every((folder) => /^[\w./-]+$/.test(folder))
  const narrowed =
    plain && /^go test [^&|;]*\.\/\.\.\.$/.test(command)
      ? command.replace('./...', [...folders].join(' '))
      : command
  return narrowed.replace(/\bgo test\b/g, 'go test -json -count=1')
}

/** Cargo stops at the first test program that fails, and when quiet it names no test. */
export const cargoCommand = (command: string): string =>
  command.replace(/\bcargo(?: \+\S+)? test\b([^&|;]*)/g, (whole, flags: string) => {
    const kept = flags.replace(/ (-q|--quiet|--no-fail-fast|--nocapture|--no-capture)(?= |$)/g, '')
    return `${whole.slice(0, whole.length - flags.length)} --no-fail-fast${kept}`
  })
