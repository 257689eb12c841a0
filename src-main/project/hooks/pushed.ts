import type { Work } from '../../core/revision.ts'
import { askGit, runGit } from '../run-git.ts'
import { defaultBranch } from '../work/base.ts'

export interface Pushed {
  /** As the remote will call it. */
  name: string
  branch: string | null
  /** null when all of its history is new, so that there is no old code. */
  work: (Work & { commit: string }) | null
}

const commitNamed = (root: string, id: string) =>
  askGit(root, ['rev-parse', '--verify', '--quiet', `${id}^{commit}`])

/** The latest commit below `commit` that `known` reach. `commit` itself if they reach it too. */
async function latestKnown(root: string, commit: string, known: string[]): Promise<string | null> {
  const listing = await runGit(root, ['rev-list', '--boundary', commit, '--not', ...known, '--'])
  if (listing.length === 0) return commit
  const boundary = listing.toString().match(/(?<=^-)\w+/gm)
  return boundary && askGit(root, ['rev-list', '--topo-order', '-1', ...boundary, '--'])
}

/** For a remote that is still empty. */
async function forkFromDefault(root: string, commit: string): Promise<string | null> {
  const fork = await latestKnown(root, commit, (await defaultBranch(root))?.refs ?? [])
  return fork === commit ? null : fork
}

/** What a pre-push hook's input adds to the remote. A deletion, or a ref to commits that are there, adds nothing. */
export async function pushedWork(root: string, updates: string): Promise<Pushed[]> {
  const pushed = new Map<string, Pushed>()
  for (const [, localRef = '', id = '', ref = '', oldId = ''] of updates.matchAll(
    /^(.+) ([0-9a-f]+) (\S+) ([0-9a-f]+)\r?$/gm,
  )) {
    const commit = ref.startsWith('refs/notes/') ? null : await commitNamed(root, id)
    if (!commit || pushed.has(commit)) continue
    const old = await commitNamed(root, oldId)
    const onRemote = await latestKnown(root, commit, ['--remotes', ...(old ? [old] : [])])
    const base = onRemote ?? (await forkFromDefault(root, commit))
    if (base === commit) continue
    const fullName = await askGit(root, ['rev-parse', '--symbolic-full-name', '--verify', localRef])
    pushed.set(commit, {
      name: ref.replace(/^refs\/(heads|tags)\//, ''),
      branch: /^refs\/heads\/(.+)/.exec(fullName ?? '')?.[1] ?? null,
      work: base
        ? {
            source: 'since',
            base: { commit: base, name: onRemote ? 'the remote' : 'the default branch' },
            commit,
          }
        : null,
    })
  }
  return [...pushed.values()]
}
