// Rewrites the end of a real history so that one of its commits also makes a fault, which every later one keeps.
import { join } from 'node:path'
import { languageOf } from '../../src-main/languages/tokens.ts'
import { git } from '../bench-replay/copy.ts'
import { type Fault, textAt } from './faults.ts'

/** The files of a commit with the fault in them. null where it lacks the lines, or has them twice. */
export function withFault(copy: string, commit: string, { swaps }: Fault): Map<string, string> | null {
  const files = new Map<string, string>()
  for (const { path, from, to } of swaps) {
    if (!git(copy, ['ls-tree', commit, '--', path])) return null
    const parts = (files.get(path) ?? textAt(copy, commit, path)).split(from)
    if (parts.length !== 2) return null
    files.set(path, parts.join(to))
  }
  return files
}

/** The fault, and a comment at the end of its first line: an edit with which `git revert` conflicts. */
export function commented(fault: Fault): Fault {
  const [first, ...rest] = fault.swaps
  const { path, from, to } = first!
  const [good, bad] = [from.split('\n'), to.split('\n').slice(0, -1)]
  const differing = bad.findIndex((line, at) => line !== good[at])
  const at = differing < 0 ? bad.length - 1 : differing
  const mark = languageOf(path) === 'python' ? '  #' : ' //'
  const lines = bad.with(at, `${bad[at]}${mark} see the changelog`)
  return { ...fault, swaps: [{ path, from, to: `${lines.join('\n')}\n` }, ...rest] }
}

function rewritten(copy: string, commit: string, firstParent: string, files: Map<string, string>): string {
  const env = { GIT_INDEX_FILE: join(copy, '.git/bench-index') }
  git(copy, ['read-tree', commit], { env })
  for (const [path, input] of files) {
    const [mode] = git(copy, ['ls-tree', commit, '--', path]).split(' ')
    const blob = git(copy, ['hash-object', '-w', '--stdin'], { input })
    git(copy, ['update-index', '--cacheinfo', `${mode},${blob},${path}`], { env })
  }
  const [parents = '', name = '', email = '', date = '', subject = ''] = git(copy, [
    'log',
    '-1',
    '--format=%P%n%an%n%ae%n%aI%n%s',
    commit,
  ]).split('\n')
  const flags = [firstParent, ...parents.split(' ').slice(1)].flatMap((parent) => ['-p', parent])
  const tree = git(copy, ['write-tree'], { env })
  return git(copy, ['commit-tree', '--no-gpg-sign', ...flags, '-m', subject, tree], {
    env: { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  })
}

/** `line` runs from the commit that makes the fault to the tip. From its middle on, the fault is as `later`. */
export function bury(copy: string, line: string[], fault: Fault, later: Fault) {
  const versions = line.map((commit, at) => withFault(copy, commit, at >= line.length / 2 ? later : fault))
  if (!versions.every((files) => files !== null)) return null
  const made: string[] = []
  for (const [at, commit] of line.entries())
    made.push(rewritten(copy, commit, made.at(-1) ?? `${commit}^`, versions[at]!))
  return { culprit: made[0]!, tip: made.at(-1)! }
}
