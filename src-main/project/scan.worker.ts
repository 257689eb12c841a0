// Synchronous file calls in a thread are many times faster than promises in the main one.
import { readFileSync, type Stats } from 'node:fs'
import { sha256 } from '../core/bytes.ts'
import type { LeftOut, Scope, SourceFile } from '../core/project.ts'
import { folderCache } from '../platform/cache.ts'
import { changedPaths } from './git.ts'
import { reasonByContent, reasonByName } from './left-out.ts'
import { listUnsorted } from './list.ts'
import { ifReadable, statsOf } from './readable.ts'
import { settledStampOf } from './stamp.ts'

const BATCH = 5000

type Reading = { hash: string } | { reason: string }
type Readings = Map<string, Reading & { stamp: string | null }>

let lastScan: { root: string; readings: Readings } | null = null

function read(root: string, path: string, stats: Stats): Reading {
  const byName = reasonByName(path, stats.size)
  if (byName) return { reason: byName }
  const bytes = ifReadable(() => readFileSync(`${root}/${path}`))
  if (!bytes) return { reason: 'not readable' }
  const reason = reasonByContent(path, bytes)
  return reason ? { reason } : { hash: sha256(bytes) }
}

function parseReadings(json: string | null | undefined): Readings {
  try {
    return new Map(JSON.parse(json ?? '[]') as [string, Reading & { stamp: string }][])
  } catch {
    return new Map()
  }
}

/** The scan as pieces of JSON, which the main thread can take in one at a time. */
export async function scanInBatches(
  root: string,
  scope: Scope,
  cacheFolder: string | null,
): Promise<string[]> {
  const listed = await listUnsorted(root)
  const inScope = scope.kind === 'all' ? null : new Set(await changedPaths(root, scope))
  const cache = cacheFolder === null ? null : folderCache(cacheFolder)
  const key = `scan/v1 ${root}`
  const known = lastScan?.root === root ? lastScan.readings : parseReadings(await cache?.get(key))
  const readings: Readings = new Map()
  const results: (SourceFile | LeftOut)[] = []
  let changed = false
  for (const path of listed.sort()) {
    let reading = known.get(path)
    const stats = !inScope || inScope.has(path) ? statsOf(`${root}/${path}`) : undefined
    if (stats?.isFile()) {
      const stamp = settledStampOf(stats)
      if (stamp === null || reading?.stamp !== stamp) {
        reading = { ...read(root, path, stats), stamp }
        changed = true
      }
      results.push(
        'hash' in reading ? { path, size: stats.size, hash: reading.hash } : { path, reason: reading.reason },
      )
    } else if (stats === null) results.push({ path, reason: 'not readable' })
    if (reading) readings.set(path, reading)
  }
  lastScan = { root, readings }
  if (changed) await cache?.set(key, JSON.stringify([...readings]))
  return Array.from({ length: Math.ceil(results.length / BATCH) }, (_, index) =>
    JSON.stringify(results.slice(index * BATCH, (index + 1) * BATCH)),
  )
}

export const sortPaths = (joined: string): string => joined.split('\0').sort().join('\0')
