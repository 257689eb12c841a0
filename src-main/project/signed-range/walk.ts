// Follows a range from its base, and keeps for each commit the files that no trusted signature accounts for.
import { filesOf, type Signed, unseal } from '../../core/statement/statement.ts'
import { envelopesIn } from '../../core/statement/trailer.ts'
import type { Side } from '../git-checkout.ts'
import { differences, firstCommits, isAncestor, sameVersion } from '../git-trees.ts'
import { askGit, runGit } from '../run-git.ts'
import { type Commit, readCommits } from './commits.ts'
import { differingFiles, editedInMerge, liesBetween, signsStep } from './matching.ts'

/** How many commits one statement may span, unless they reach back to the base. */
const LONGEST_SPAN = 100

export type Rejection =
  | { kind: 'damaged' | 'other-repository' | 'repeated' }
  | { kind: 'other-signer'; signer: string }
  | { kind: 'other-edits'; differing: string[] }

interface Unsigned {
  /** The commit that first left the file so. */
  commit: Commit
  /** The version that was accounted for until then. Going back to it is no edit. */
  last: Side | null
}

interface State {
  unsigned: Map<string, Unsigned>
  /** The statements that have counted. A copy must not sign a later return to their content. */
  used: Set<string>
}

interface Range {
  top: string
  base: string
  signers: string[]
  roots: string[]
  states: Map<string, State>
}

/** What the base holds is taken as given. */
const stateAt = ({ states }: Range, commit: string): State =>
  states.get(commit) ?? { unsigned: new Map(), used: new Set() }

async function stateBeforeStatements(range: Range, commit: Commit): Promise<State> {
  const { top } = range
  const { id, parents } = commit
  const earlier = parents.map((parent) => stateAt(range, parent))
  const unsigned = new Map(earlier.flatMap((state) => [...state.unsigned]))
  const used = new Set(earlier.flatMap((state) => [...state.used]))
  if (parents.length > 1) {
    for (const [path, entry] of unsigned) unsigned.set(path, { ...entry, last: null })
    for (const path of await editedInMerge(top, id, parents))
      if (!unsigned.has(path)) unsigned.set(path, { commit, last: null })
    return { unsigned, used }
  }
  const parent = parents[0] ?? (await askGit(top, ['hash-object', '-t', 'tree', '--stdin']))!
  for (const [path, [before, after]] of await differences(top, parent, id)) {
    const entry = unsigned.get(path)
    if (!entry) unsigned.set(path, { commit, last: before })
    else if (entry.last && sameVersion(entry.last, after)) unsigned.delete(path)
  }
  return { unsigned, used }
}

/** The commit from which the statement's edits lead to this one. A rebase changes its id, so it is searched for. */
async function startOf(
  { top, base }: Range,
  { id, parents }: Commit,
  { statement }: Signed,
): Promise<string | null> {
  const { git } = statement.predicate
  const signs = (start: string) => signsStep(top, statement, start, id)
  if (parents.length === 1 && (await signs(parents[0]!))) return parents[0]!
  const forkOf = (commit: string) => askGit(top, ['merge-base', base, commit])
  const fork = await forkOf(id)
  const listed = await runGit(top, [
    'rev-list',
    '--topo-order',
    '--skip=1',
    `--max-count=${LONGEST_SPAN}`,
    `${base}..${id}`,
    '--',
  ])
  for (const start of [...(listed.toString().match(/\w+/g) ?? []), ...(fork ? [fork] : [])]) {
    // From an older start, the edits would also undo whatever the base has brought in since.
    if ((await signs(start)) && (await forkOf(start)) === fork) return start
  }
  // The range may begin in the middle of what was signed.
  const reachesBack = fork && (await isAncestor(top, git.base, id)) && (await signs(git.base))
  return reachesBack && (await liesBetween(top, statement, [git.base, fork, id])) ? git.base : null
}

/** Takes the statement's files off the state's unsigned ones, or says why it does not count. */
async function count(range: Range, commit: Commit, state: State, signed: Signed): Promise<Rejection | null> {
  const { statement, signer } = signed
  const { git } = statement.predicate
  const key = JSON.stringify(statement)
  if (!range.signers.includes(signer)) return { kind: 'other-signer', signer }
  if (git.root && range.roots.length > 0 && !range.roots.includes(git.root))
    return { kind: 'other-repository' }
  if (state.used.has(key)) return { kind: 'repeated' }
  const start = await startOf(range, commit, signed)
  if (!start) return { kind: 'other-edits', differing: await differingFiles(range.top, statement, commit.id) }
  const under = stateAt(range, start).unsigned
  for (const { path, from } of filesOf(statement)) {
    const paths = from ? [from, path] : [path]
    if (!paths.some((each) => under.has(each))) for (const each of paths) state.unsigned.delete(each)
  }
  state.used.add(key)
  return null
}

/** `base` and `head` are commit ids. Nothing in the repository says whom to trust: only `signers` does. */
export async function walkSignedRange(top: string, base: string, head: string, signers: string[]) {
  const range: Range = { top, base, signers, roots: await firstCommits(top, head), states: new Map() }
  const accepted: (Signed & { commit: Commit })[] = []
  const rejected: (Rejection & { commit: Commit })[] = []
  for (const commit of await readCommits(top, base, head)) {
    const state = await stateBeforeStatements(range, commit)
    for (const signed of envelopesIn(commit.message).map(unseal)) {
      const rejection = signed ? await count(range, commit, state, signed) : { kind: 'damaged' as const }
      if (rejection) rejected.push({ ...rejection, commit })
      else if (signed) accepted.push({ ...signed, commit })
    }
    range.states.set(commit.id, state)
  }
  const unsigned = [...stateAt(range, head).unsigned].map(([path, { commit }]) => ({ path, commit }))
  return { accepted, rejected, unsigned }
}
