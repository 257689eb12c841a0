import { runBare } from '../bench-replay/bare.ts'
import { checkOut, git } from '../bench-replay/copy.ts'
import { bury, commented, withFault } from './bury.ts'
import { type Fault, shuffled } from './faults.ts'

const MOST_OLD_BUGS_TRIED = 6

export interface Case {
  number: number
  depth: number
  kind: Fault['kind']
  what: string
  /** A later commit edits the faulty line. */
  edited: boolean
  culprit: string
  tip: string
}

export interface Bench {
  copy: string
  head: string
  command: string
  /** For one run of the suite. */
  limitMs: number
  seed: string
  oldBugs: Fault[]
  slips: Fault[]
  /** For the search. Without it, a review's own. */
  timeLimitSeconds: number | undefined
}

/** Every other case is an old bug, where one still fits the code, and every third has its line edited later. */
export async function makeCase(bench: Bench, number: number, depth: number, used: string[]): Promise<Case> {
  const { copy, head, command, limitMs, seed } = bench
  const line = git(copy, ['rev-list', '--first-parent', '--reverse', `-${depth}`, head]).split('\n')
  const parent = git(copy, ['rev-parse', `${line[0]}^`])
  const fits = (fault: Fault) =>
    !used.includes(fault.what) && [parent, head].every((commit) => withFault(copy, commit, fault))
  const inOrder = (faults: Fault[]) => shuffled(faults, `${seed} ${number}`).values().filter(fits)
  const oldBugs = number % 2 === 0 ? inOrder(bench.oldBugs).take(MOST_OLD_BUGS_TRIED) : []
  const edited = number % 3 === 0 && depth > 1
  for (const faults of [oldBugs, inOrder(bench.slips)]) {
    for (const fault of faults) {
      const buried = bury(copy, line, fault, edited ? commented(fault) : fault)
      if (!buried) continue
      checkOut(copy, buried.tip)
      const { passed, seconds, output } = await runBare(command, copy, limitMs)
      const isBroken = /\[build failed\]|(Syntax|Indentation)Error: |could not compile/.test(output)
      if (!passed && !isBroken && seconds * 1000 < limitMs)
        return { number, depth, kind: fault.kind, what: fault.what, edited, ...buried }
    }
  }
  throw new Error(`No fault at depth ${depth} makes "${command}" fail.`)
}
