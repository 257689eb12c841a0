import { lstat, readdir, readlink, statfs } from 'node:fs/promises'
import { join } from 'node:path'
import type { Rule } from '../profiles/access.ts'
import type { RunningProcess } from './processes.ts'

const BLOCK_BYTES = 512

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0)

export const freeBytes = (folder: string): Promise<number> =>
  statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize,
    () => Infinity,
  )

/** The room taken by the files under `path` that were written since a time. It follows no link. */
export async function bytesWritten(path: string, sinceMs: number): Promise<number> {
  const stats = await lstat(path).catch(() => null)
  if (!stats?.isDirectory()) return stats && stats.ctimeMs >= sinceMs ? stats.blocks * BLOCK_BYTES : 0
  const names = await readdir(path).catch(() => [])
  return sum(await Promise.all(names.map((name) => bytesWritten(join(path, name), sinceMs))))
}

/** Where bubblewrap keeps what a check writes in memory. All of its overlays share one such place. */
export const foldersInMemory = (rules: Rule[]): string[] => [
  '/dev',
  ...rules
    .filter(
      ({ path, access }, index) =>
        access === 'hidden' && rules.findLastIndex((rule) => rule.path === path) === index,
    )
    .map(({ path }) => path),
  ...rules
    .filter(({ discardsWrites }) => discardsWrites)
    .slice(0, 1)
    .map(({ path }) => path),
]

/** What those folders hold, as the first process inside the sandbox sees them. */
export async function bytesInMemory(tree: RunningProcess[], folders: string[]): Promise<number> {
  const sandboxes = tree.filter(({ name }) => name === 'bwrap').map(({ pid }) => pid)
  const inside = tree.find(({ name, parent }) => name !== 'bwrap' && sandboxes.includes(parent))
  if (!inside) return 0
  const mountsOf = (pid: number | 'self') => readlink(`/proc/${pid}/ns/mnt`).catch(() => null)
  if ((await mountsOf(inside.pid)) === (await mountsOf('self'))) return 0
  const used = folders.map((folder) =>
    statfs(`/proc/${inside.pid}/root${folder}`).then(
      ({ blocks, bfree, bsize }) => (blocks - bfree) * bsize,
      () => 0,
    ),
  )
  return sum(await Promise.all(used))
}
