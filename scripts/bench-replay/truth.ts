// What bare runs say about a commit. Nothing here may use the product's code, which it judges.
import { type BareRun, runBare } from './bare.ts'
import { checkOut, type Commit, partOf, treeOf } from './copy.ts'
import type { Journal } from './journal.ts'

const testFolder = /(^|\/)(tests?|__tests__|__snapshots__|__mocks__|testdata)\/|^spec\//
const testFile = /[._](test|spec|test-d)\.[^/]+$|(^|\/)(test_[^/]+\.py|conftest\.py|tests?\.\w+)$/

/** Every other file is part of the code. */
export const isTestPath = (path: string): boolean => testFolder.test(path) || testFile.test(path)

type Corner = 'before' | 'testsOnly' | 'codeOnly' | 'after'

export type Truth =
  /** Its tests fail on the old code, and the old tests pass on the new. */
  | 'proves'
  /** Its tests fail on the old code, but so do the old tests on the new. Exit codes can't tell if some test is proof. */
  | 'rewrites'
  /** Its tests pass on the old code too. */
  | 'passes'
  /** Only the commit itself passes, so the other corners say nothing about it. */
  | 'repairs'
  /** Its own suite fails. */
  | 'left-out'

/** Asks only for the corners that decide it. */
async function classify(passes: (corner: Corner) => Promise<boolean>): Promise<Truth> {
  if (!(await passes('after'))) return 'left-out'
  if (await passes('testsOnly')) return 'passes'
  if (await passes('codeOnly')) return 'proves'
  return (await passes('before')) ? 'rewrites' : 'repairs'
}

export interface TreeRun extends BareRun {
  tree: string
  command: string
}

export interface Suite {
  copy: string
  command: string
  runs: Journal<TreeRun>
}

export const testsOnly = (copy: string, commit: Commit): string => partOf(copy, commit, isTestPath)

async function suitePasses({ copy, command, runs }: Suite, commit: string): Promise<boolean> {
  const tree = treeOf(copy, commit)
  const known = runs.records.find((run) => run.tree === tree && run.command === command)
  if (known) return known.passed
  checkOut(copy, commit)
  const first = await runBare(command, copy)
  // A flaky failure on the old code would pass for proof.
  const run = first.passed ? first : await runBare(command, copy)
  return runs.add({ tree, command, ...run }).passed
}

export function truthOf(suite: Suite, commit: Commit): Promise<Truth> {
  const corners: Record<Corner, () => string> = {
    before: () => commit.parent,
    testsOnly: () => testsOnly(suite.copy, commit),
    codeOnly: () => partOf(suite.copy, commit, (path) => !isTestPath(path)),
    after: () => commit.sha,
  }
  return classify((corner) => suitePasses(suite, corners[corner]()))
}
