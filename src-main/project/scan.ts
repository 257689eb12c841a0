import { realpath } from 'node:fs/promises'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { LeftOut, Scan, Scope, SourceFile } from '../core/project.ts'
import { pathInside } from '../platform/files.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import { listUnsorted } from './list.ts'
import type * as Jobs from './scan.worker.ts'

const jobs = workerJobs<typeof Jobs>(import.meta.url, 'scan')

/** More paths than this are sorted in a worker. */
const SORTED_HERE = 20_000

interface ScanOptions {
  signal: AbortSignal
  scope?: Scope | undefined
  /** Where to remember the files' hashes, so that another process reads only what has changed. */
  cacheFolder?: string
  /** Countersign's own folder, which is no part of a project that holds it. */
  home?: string
}

export async function scanProject(
  root: string,
  { signal, scope, cacheFolder, home }: ScanOptions,
): Promise<Scan> {
  const batches = await jobs.run(
    'scanInBatches',
    [root, scope ?? { kind: 'all' }, cacheFolder ?? null],
    signal,
  )
  const ownData = home && pathInside(root, await realpath(home))
  const scan: Scan = { files: [], leftOut: [] }
  for (const batch of batches) {
    for (const file of JSON.parse(batch) as (SourceFile | LeftOut)[]) {
      if (ownData && file.path.startsWith(`${ownData}/`)) continue
      if ('hash' in file) scan.files.push(file)
      else scan.leftOut.push(file)
    }
    await nextTurn()
  }
  return scan
}

/** The files that no ignore file excludes, sorted. */
export async function listFiles(root: string, signal?: AbortSignal): Promise<string[]> {
  const paths = await listUnsorted(root, signal)
  if (paths.length <= SORTED_HERE) return paths.sort()
  return (await jobs.run('sortPaths', [paths.join('\0')], signal)).split('\0')
}
