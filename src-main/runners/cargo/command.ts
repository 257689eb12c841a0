import type { TestResult } from '../../core/check.ts'
import type { Selection } from '../adapter.ts'

/** A command line has a size limit, and running more tests is harmless. */
const MOST_CASES = 100

const call = /\b(cargo(?: \+\S+)? test)\b([^&|;)]*)/g

/** Flags that leave the choice of targets and tests open. */
const choosesNothing =
  /^( +(--(workspace|all|all-features|no-default-features|locked|frozen|offline|release|verbose)|(--features|--exclude|--package|-p)[ =]\S+))* *$/

/** An id starts with the test program's name and its root source. */
function targetOf({ id, name }: TestResult): string | null {
  const [, program = '', source = ''] = /^(\w+) (\S+) > /.exec(id) ?? []
  if (!/^[\w:]+$/.test(name)) return null
  if (source === 'src/lib.rs') return '--lib'
  if (/^src\/(main\.rs|bin\/)/.test(source)) return '--bins'
  // The program's name has an underscore where its target's may have a hyphen.
  return source.startsWith('tests/') ? `--test "${program.replaceAll('_', '?')}"` : null
}

/** Builds only the programs that hold the cases, so that another's compile error does not stop them. */
function caseFlags(selection: Selection | null): string {
  const cases = selection?.cases?.filter(({ file }) => file?.endsWith('.rs')) ?? []
  const targets = new Set(cases.map(targetOf))
  if (cases.length === 0 || cases.length > MOST_CASES || targets.has(null)) return ''
  return ` ${[...targets].join(' ')} -- --exact ${[...new Set(cases.map(({ name }) => name))].join(' ')}`
}

/** By the end of its name, which is all that is known of a test that has not run yet. */
function showingOutput({ cases }: Selection): string {
  const names = (cases ?? []).map(({ name }) => /\w*$/.exec(name)?.[0])
  return ` -- --show-output ${[...new Set(names)].slice(0, MOST_CASES).join(' ')}`
}

/** Cargo stops at the first test program that fails, and when quiet it names no test. */
export function reportingAll(command: string, selection: Selection | null): string {
  const isOnlyCall = command.match(call)?.length === 1
  return command.replace(call, (_, start: string, flags: string) => {
    const kept = flags.replace(/ (-q|--quiet|--no-fail-fast|--nocapture|--no-capture)(?= |$)/g, '')
    const flagsFor = selection?.showOutput ? showingOutput(selection) : caseFlags(selection)
    const selecting = isOnlyCall && choosesNothing.test(kept) ? flagsFor : ''
    return `${start}${selection?.bail ? '' : ' --no-fail-fast'}${kept}${selecting && `${selecting} `}`
  })
}
