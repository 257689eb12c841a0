// The product's side, driven through its command line.
import { mkdtempSync, rmSync } from 'node:fs'
import type { Change } from '../../src-main/core/change.ts'
import type { Proof } from '../../src-main/core/evidence.ts'
import { runCommand } from '../../test/support/processes.ts'
import { runBare } from './bare.ts'
import { checkOut, type Commit, treeOf } from './copy.ts'
import { testsOnly, type Truth } from './truth.ts'

export interface Answer {
  /** `refused` when it printed no change. */
  proof: Proof | 'refused'
  reasons: string[]
  /** How many tests the verdict names as each. */
  tests: Record<string, number>
  /** Each with its place and its reason. */
  shortcuts?: string[]
  approvalsNeeded: number | null
  commands: string[]
  seconds: number
}

/** In seconds. `bare` is for the commands that the product ran as checks, one after another. */
interface Cost {
  bare: number
  /** These may have stopped early. */
  failedBare: string[]
  stored: number | null
  none: number
}

export interface Row extends Commit {
  repository: string
  truth: Truth
  /** Of the base and of the commit. */
  trees: string[]
  answer?: Answer
  /** For a commit whose tests prove it: the answer to its tests alone. */
  withoutSource?: Answer
  cost?: Cost
}

async function prove(copy: string, home: string, commit: string, base: string): Promise<Answer> {
  checkOut(copy, commit)
  const start = performance.now()
  const args = ['prove', '--dir', copy, '--since', base, '--json']
  const { stdout, stderr } = await runCommand(args, { COUNTERSIGN_HOME: home })
  const seconds = (performance.now() - start) / 1000
  const printed: Partial<Change> & { error?: { message: string } } = stdout ? JSON.parse(stdout) : {}
  const { proof = 'refused', evidence, decision, error } = printed
  const kinds = [
    'fixed',
    'added',
    'rewritten',
    'moved',
    'vanished',
    'regressed',
    'stillFailing',
    'flaky',
  ] as const
  return {
    proof,
    reasons: evidence?.verdict.reasons ?? [error?.message ?? stderr.slice(-1000)],
    tests: Object.fromEntries(evidence ? kinds.map((kind) => [kind, evidence.verdict[kind].length]) : []),
    shortcuts: evidence?.verdict.shortcuts.map(({ path, line, reason }) => `${path}:${line} ${reason}`) ?? [],
    approvalsNeeded: decision?.approvalsNeeded ?? null,
    commands: [...new Set(evidence?.checks.map(({ command }) => command))],
    seconds,
  }
}

export interface Replay {
  repository: string
  copy: string
  /** One store for all of a repository's commits, as its developer would have. */
  home: string
  earlier: readonly Row[]
  timed: boolean
}

async function costOf(
  { copy, home }: Replay,
  commit: Commit,
  answer: Answer,
  baseStored: boolean,
): Promise<Cost> {
  let bare = 0
  const failedBare: string[] = []
  for (const command of answer.commands) {
    const run = await runBare(command, copy)
    bare += run.seconds
    if (!run.passed) failedBare.push(command)
  }
  if (!baseStored) return { bare, failedBare, stored: null, none: answer.seconds }
  const emptyHome = mkdtempSync(`${home}-empty-`)
  const { seconds } = await prove(copy, emptyHome, commit.sha, commit.parent)
  rmSync(emptyHome, { recursive: true, force: true })
  return { bare, failedBare, stored: answer.seconds, none: seconds }
}

export async function replayCommit(replay: Replay, commit: Commit, truth: Truth): Promise<Row> {
  const { repository, copy, home, earlier, timed } = replay
  const [baseTree, tree] = [treeOf(copy, commit.parent), treeOf(copy, commit.sha)]
  const row: Row = { repository, ...commit, truth, trees: [baseTree, tree] }
  if (truth === 'left-out') return row

  const answer = (row.answer = await prove(copy, home, commit.sha, commit.parent))
  const seen = new Set(earlier.flatMap((each) => (each.answer?.commands.length ? each.trees : [])))
  // A tree that the product has seen, as after a revert, would be quick for the wrong reason.
  if (timed && answer.commands.length > 0 && !seen.has(tree))
    row.cost = await costOf(replay, commit, answer, seen.has(baseTree))

  const tests = truth === 'proves' ? testsOnly(copy, commit) : commit.parent
  if (treeOf(copy, tests) !== baseTree) row.withoutSource = await prove(copy, home, tests, commit.parent)
  return row
}
