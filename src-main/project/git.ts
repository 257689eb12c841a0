import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Scope } from '../core/project.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit, GitPosition } from '../core/revision.ts'
import { withoutStatements } from '../core/statement/trailer.ts'
import { editsBetween, refuseOutside } from './git-edits.ts'
import { listUnsorted, nearestWith } from './list.ts'
import { nullIfMissing } from './missing.ts'
import { resolveInProject } from './paths.ts'
import { askGit, recordsOf, runGit, withoutFilters } from './run-git.ts'

const inRepository = async (root: string) => (await nearestWith(root, '.git')) !== null

/** null without git, outside a repository and before its first commit. */
export async function gitPosition(root: string): Promise<GitPosition | null> {
  if (!(await inRepository(root))) return null
  const [commit, branch] = await Promise.all([
    askGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    askGit(root, ['symbolic-ref', '--quiet', '--short', 'HEAD']),
  ])
  return commit ? { commit, branch } : null
}

/** The project's path in its repository: '' or, for a sub-folder, a path that ends in a slash. */
export async function gitPrefix(root: string): Promise<string> {
  return ((await inRepository(root)) && (await askGit(root, ['rev-parse', '--show-prefix']))) || ''
}

export async function requireRepository(root: string, otherwise: string): Promise<void> {
  if (!(await inRepository(root)))
    throw new Refusal('invalid', `${root} is not in a git repository. ${otherwise}`)
  await runGit(root, ['rev-parse', '--git-dir'])
}

export async function commitOf(root: string, ref: string): Promise<string> {
  const commit = /^-|\0/.test(ref)
    ? null
    : await askGit(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`])
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit
  throw new Refusal(
    'not_found',
    `git knows no branch, tag or commit named "${ref}". Check its spelling, or fetch it first.`,
  )
}

/** The commits to compare so as to see what `head` added, and nothing that `base` gained meanwhile. */
async function endsOf(root: string, base: string, head: string): Promise<[string, string]> {
  const [from, to] = await Promise.all([commitOf(root, base), commitOf(root, head)])
  const fork = await askGit(root, ['merge-base', from, to])
  if (fork) return [fork, to]
  throw new Refusal(
    'invalid',
    `${base} and ${head} share no history. In a shallow clone, run git fetch --unshallow first.`,
  )
}

/** The commits that BASE..HEAD names, and `from`, where they parted. */
export async function rangeEnds(
  root: string,
  range: string,
  otherwise = 'Run this in a clone of the project.',
) {
  const [, base, head] = /^(.+?)\.{2,3}(.*)$/.exec(range) ?? []
  if (!base)
    throw new Refusal(
      'invalid',
      `"${range}" is not a range. Write it as BASE..HEAD, such as main..my-branch.`,
    )
  await requireRepository(root, otherwise)
  const [from, to] = await endsOf(root, base, head || 'HEAD')
  return { base: await commitOf(root, base), from, to }
}

/** What a range's commits come to, taken together. */
export async function netEdits(root: string, range: string, otherwise?: string) {
  const { from, to } = await rangeEnds(root, range, otherwise)
  return { from, to, edits: await editsBetween(root, from, to) }
}

export async function editsInRange(
  root: string,
  range: string,
): Promise<{ edits: FileEdit[]; title: string; reason: string }> {
  const { from, to, edits } = await netEdits(root, range, 'Propose a patch file instead.')
  const prefix = await gitPrefix(root)
  if (prefix) await refuseOutside(root, prefix, from, to)
  if (edits.length === 0) {
    throw new Refusal('invalid', `${range} changes no file in this project. Check that the base comes first.`)
  }
  const { title, reason } = await commitMessages(root, from, to)
  return { edits, title: title ?? range, reason }
}

/** A title and a reason from the commits that touch the project. The title is null if there is none. */
export async function commitMessages(root: string, from: string, to: string) {
  const format = '--format=%x00%s%x00%b%x00'
  const log = await runGit(root, [
    'rev-list',
    '--reverse',
    '--no-merges',
    format,
    `${from}..${to}`,
    '--',
    '.',
  ])
  const commits = [...log.toString().matchAll(/\0([^\0]*)\0([^\0]*)\0/g)].map(([, title, body]) => ({
    title: title!,
    body: withoutStatements(body!).trim(),
  }))
  const reason = commits.length === 1 ? commits[0]!.body : commits.map(({ title }) => `- ${title}`).join('\n')
  return { title: commits[0]?.title || null, reason }
}

async function uncommittedPaths(root: string): Promise<string[]> {
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=all',
    '--',
    '.',
  ]
  const [filtersOff, prefix] = await Promise.all([withoutFilters(root), gitPrefix(root)])
  return recordsOf(await runGit(root, [...filtersOff, ...status])).map((record) =>
    record.slice('XY '.length + prefix.length),
  )
}

/** The paths that a scope covers, deleted ones included. */
export async function changedPaths(root: string, scope: Scope): Promise<string[]> {
  if (scope.kind === 'all') return listUnsorted(root)
  if (scope.kind === 'folder') {
    const folder = await resolveInProject(root, scope.path)
    if (!(await stat(join(root, folder)).catch(nullIfMissing))) {
      throw new Refusal('not_found', `The project has no folder ${scope.path}. Check its spelling.`)
    }
    return (await listUnsorted(root)).filter((path) => folder === '' || `${path}/`.startsWith(`${folder}/`))
  }
  await requireRepository(root, 'Review the whole project, or one folder, instead.')
  const uncommitted = await uncommittedPaths(root)
  if (scope.kind === 'uncommitted') return uncommitted
  const ends = await endsOf(root, scope.ref, 'HEAD')
  const committed = recordsOf(
    await runGit(root, ['diff-tree', '-r', '-z', '--name-only', '--relative', ...ends]),
  )
  return [...new Set([...committed, ...uncommitted])]
}
