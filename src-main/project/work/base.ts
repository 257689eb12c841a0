import { resolve } from 'node:path'
import { Refusal } from '../../core/refusal.ts'
import type { Work, WorkSource } from '../../core/revision.ts'
import { count } from '../../core/words.ts'
import { commitOf, gitPosition, requireRepository } from '../git.ts'
import { exists } from '../paths.ts'
import { askGit } from '../run-git.ts'

/** The old code that some work is compared with, and what the user should know about that choice. */
export interface Base extends Work {
  notes: string[]
}

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop']
const withoutGit = 'To prove a patch against the folder, use "countersign propose --patch FILE".'

const linesFrom = async (root: string, args: string[]) => (await askGit(root, args))?.split('\n') ?? []
const isShallow = async (root: string) =>
  (await askGit(root, ['rev-parse', '--is-shallow-repository'])) === 'true'

/** Midway, the folder holds other people's commits that HEAD does not show yet. */
export async function refuseMidway(root: string, more: Record<string, string> = {}): Promise<void> {
  const markers = { MERGE_HEAD: 'merge', 'rebase-merge': 'rebase', 'rebase-apply': 'rebase', ...more }
  const paths = await linesFrom(root, [
    'rev-parse',
    ...Object.keys(markers).flatMap((name) => ['--git-path', name]),
  ])
  for (const [index, operation] of Object.values(markers).entries()) {
    if (await exists(resolve(root, paths[index]!)))
      throw new Refusal(
        'conflict',
        `A ${operation} is in progress. Finish or abort it, and prove the result.`,
      )
  }
}

/** The default branch's name, and its copies here and on each remote. */
export async function defaultBranch(root: string): Promise<{ name: string; refs: string[] } | null> {
  const [listed, configured] = await Promise.all([
    linesFrom(root, ['for-each-ref', '--format=%(refname) %(symref:lstrip=3)', 'refs/heads', 'refs/remotes']),
    linesFrom(root, ['config', 'init.defaultBranch']),
  ])
  const targets = new Map(listed.map((line) => line.split(' ') as [string, string]))
  const declared = [targets.get('refs/remotes/origin/HEAD'), ...targets.values()]
  for (const name of [...declared, ...configured, ...USUAL_DEFAULTS].filter((each) => !!each) as string[]) {
    const refs = [...targets.keys()].filter(
      (ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') === name,
    )
    if (refs.length > 0) return { name, refs }
  }
  return null
}

/** Where HEAD left `refs`. Of several, git takes the one that it left last. */
async function forkFrom(root: string, name: string, refs: string[]): Promise<Omit<Base, 'source'>> {
  const commit = await askGit(root, ['merge-base', 'HEAD', ...refs])
  if (!commit) {
    const next = (await isShallow(root))
      ? 'This clone is shallow: run "git fetch --unshallow", or prove only the uncommitted work.'
      : 'Name the commit to compare with, or prove only the uncommitted work.'
    throw new Refusal('invalid', `HEAD and ${name} share no history. ${next}`)
  }
  const behind = Number(await askGit(root, ['rev-list', '--count', ...refs, '^HEAD', '--']))
  const note = `${name} has ${count(behind, 'commit')} that HEAD lacks. The work is compared with the commit where they parted.`
  return { base: { commit, name }, notes: behind > 0 ? [note] : [] }
}

async function namedCommit(root: string, ref: string): Promise<string> {
  return commitOf(root, ref).catch(async (cause: unknown) => {
    const start = /^(.+?)[~^]/.exec(ref)?.[1]
    if (!start) throw cause
    await commitOf(root, start)
    const why = (await isShallow(root))
      ? 'this clone is shallow. Run "git fetch --unshallow" first'
      : 'the history does not go back that far. A first commit has no old code to compare with'
    throw new Refusal('not_found', `There is no commit ${ref}: ${why}.`)
  })
}

export async function findBase(root: string, source: WorkSource, since = 'HEAD'): Promise<Base> {
  await requireRepository(root, `Only git can tell the work in it from the old code. ${withoutGit}`)
  const [head, ignored] = await Promise.all([gitPosition(root), askGit(root, ['check-ignore', '--', root])])
  if (ignored)
    throw new Refusal(
      'invalid',
      `The git repository around ${root} ignores it, so it has no old code. ${withoutGit}`,
    )
  if (!head) {
    const next = '"countersign review" runs its checks; commit, and prove the work that comes after.'
    throw new Refusal(
      'invalid',
      `This repository has no commit yet, so there is no old code to compare with. ${next}`,
    )
  }
  const atHead: Base = { source, base: { commit: head.commit, name: 'HEAD' }, notes: [] }
  if (source === 'uncommitted' || source === 'staged') return atHead
  await refuseMidway(root)
  if (source === 'since')
    return { source, ...(await forkFrom(root, since, [await namedCommit(root, since)])) }

  const trunk = await defaultBranch(root)
  if (!trunk) return { ...atHead, notes: ['No default branch was found, so only uncommitted work counts.'] }
  if (trunk.name !== head.branch) return { source, ...(await forkFrom(root, trunk.name, trunk.refs)) }
  // On the default branch itself, the work is what has not been pushed.
  const pushed = trunk.refs.filter((ref) => ref.startsWith('refs/remotes/'))
  const remote = pushed[0]?.slice('refs/remotes/'.length)
  return remote ? { source, ...(await forkFrom(root, remote, pushed)) } : atHead
}
