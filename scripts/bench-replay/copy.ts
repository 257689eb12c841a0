// The clone is only read. Everything runs in a copy, which keeps its dependencies from commit to commit.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

export function git(folder: string, args: string[], { input = '', env = {} } = {}): string {
  const settings = ['user.name=replay', 'user.email=replay@example.invalid', 'core.hooksPath=/dev/null']
  return execFileSync('git', ['-C', folder, ...settings.flatMap((each) => ['-c', each]), ...args], {
    input,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  }).trimEnd()
}

export interface Commit {
  sha: string
  parent: string
  subject: string
}

/** The named commits, or else the last `count`, oldest first. A merge or a first commit has no one base. */
export function listCommits(clone: string, count: number, only: string[]): Commit[] {
  const which = only.length > 0 ? ['--no-walk', ...only] : ['--topo-order', `--max-count=${count}`, 'HEAD']
  const format = ['--min-parents=1', '--max-parents=1', '--reverse', '--format=%H %P %s']
  const lines = git(clone, ['log', ...format, ...which, '--']).split('\n')
  return lines.filter(Boolean).map((line) => {
    const [sha = '', parent = '', ...words] = line.split(' ')
    return { sha, parent, subject: words.join(' ') }
  })
}

export const hasCommit = (folder: string, name: string): boolean =>
  spawnSync('git', ['-C', folder, 'cat-file', '-e', `${name}^{commit}`]).status === 0

/** Launchers and editable installs hold the path they were made at, and would run the clone's code. */
const holdsItsPath = /\/\.?bin\/[^/]+$|\.(pth|egg-link)$|\/__editable__[^/]*\.py$|\/direct_url\.json$/

function relocate(clone: string, copy: string): void {
  for (const entry of readdirSync(copy, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name)
    if (!entry.isFile() || !holdsItsPath.test(file.slice(copy.length))) continue
    const bytes = readFileSync(file)
    if (bytes.includes(clone) && !bytes.includes(0))
      writeFileSync(file, String(bytes).replaceAll(clone, copy))
  }
}

export function ensureCopy(clone: string, copy: string, commits: Commit[]): void {
  const finished = join(copy, '.git/replay-of')
  const known = () => commits.every(({ sha }) => hasCommit(copy, sha))
  if (existsSync(finished) && readFileSync(finished, 'utf8') === clone && known()) return
  rmSync(copy, { recursive: true, force: true })
  mkdirSync(copy, { recursive: true })
  git(copy, ['clone', '--quiet', '--no-checkout', clone, '.'])
  git(copy, ['remote', 'remove', 'origin'])
  const sparse = resolve(clone, git(clone, ['rev-parse', '--git-path', 'info/sparse-checkout']))
  if (existsSync(sparse))
    git(copy, ['sparse-checkout', 'set', '--no-cone', '--stdin'], { input: readFileSync(sparse, 'utf8') })

  const listing = git(clone, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const ignored = listing.split('\0').filter(Boolean)
  for (const path of ignored)
    cpSync(join(clone, path), join(copy, path), { recursive: true, verbatimSymlinks: true })
  relocate(clone, copy)
  // An older commit's .gitignore may not name them.
  writeFileSync(join(copy, '.git/info/exclude'), ignored.map((path) => `/${path}\n`).join(''))
  writeFileSync(finished, clone)
}

export function checkOut(copy: string, commit: string): void {
  git(copy, ['checkout', '--quiet', '--force', '--detach', commit])
  git(copy, ['clean', '--quiet', '--force', '-d'])
}

export const treeOf = (copy: string, commit: string): string => git(copy, ['rev-parse', `${commit}^{tree}`])

/** A commit on the same parent that holds only the changes to the paths that `keep` accepts. */
export function partOf(
  copy: string,
  { sha, parent, subject }: Commit,
  keep: (path: string) => boolean,
): string {
  const changes = git(copy, ['diff-tree', '-r', '-z', '--no-renames', parent, sha])
  const entries = [...changes.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)]
    .filter(([, , , path = '']) => keep(path))
    .map(([, mode, blob, path]) => `${mode} ${blob}\t${path}\0`)
  const env = { GIT_INDEX_FILE: join(copy, '.git/replay-index') }
  git(copy, ['read-tree', parent], { env })
  git(copy, ['update-index', '-z', '--index-info'], { env, input: entries.join('') })
  const tree = git(copy, ['write-tree', '--missing-ok'], { env })
  return git(copy, ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', subject, tree])
}
