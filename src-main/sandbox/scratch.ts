// The folders that checks may write to, besides their workspace.
import { lstat, mkdir, mkdtemp, readdir, realpath, rm, utimes } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { sha256 } from '../core/bytes.ts'

const DAY_MS = 24 * 60 * 60 * 1000

// Short, because tests make sockets in it and a socket's path has about 100 characters.
const runPrefix = 'csign-run-'

/** What can't be removed now is left to a later sweep. */
export const removeFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})

export const makeRunFolder = async (): Promise<string> => realpath(await mkdtemp(join(tmpdir(), runPrefix)))

async function sweep(parent: string, prefix: string, days: number): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const stats = name.startsWith(prefix) && (await lstat(join(parent, name)).catch(() => null))
    if (stats && Date.now() - stats.mtimeMs > days * DAY_MS) await removeFolder(join(parent, name))
  }
}

/** The project's build cache. Also clears away caches long unused, and the run folders of a crash. */
export async function openCacheFolder(home: string, root: string): Promise<string> {
  const caches = join(home, 'check-cache')
  const folder = join(caches, sha256(root).slice(0, 16))
  await mkdir(folder, { recursive: true })
  await utimes(folder, new Date(), new Date())
  await Promise.all([sweep(caches, '', 30), sweep(tmpdir(), runPrefix, 2)])
  return realpath(folder)
}
