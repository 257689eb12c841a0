// An ordinary user can't give a process tree a quota on every system, so a check is watched and then stopped.
import { totalmem } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CheckSettings } from '../../core/check.ts'
import { limits, MB } from '../../core/limits.ts'
import { bytesInMemory, bytesWritten, freeBytes } from './disk.ts'
import { processesUnder } from './processes.ts'

const LOOK_EVERY_MS = 500
/** A check that has written this much is stopped when the disk has less than this left. */
const SPARE_BYTES = 1024 * MB
const THREADS_PER_PROCESS = 8

export interface Allowance {
  settings: Pick<CheckSettings, 'memoryLimitMb' | 'processLimit' | 'diskLimitMb'>
  /** The folders on disk that it may write to. */
  onDisk: string[]
  /** Those whose files are kept in memory. */
  inMemory: string[]
  onNewProcess?: (() => void) | undefined
}

const defaultMemoryMb = () =>
  Math.round((Math.min(totalmem(), process.constrainedMemory() || Infinity) * limits.checkShareOfMemory) / MB)

/**
 * Goes before a command in a sandbox, for what is faster than the watch: the kernel refuses a fork bomb, and
 * when memory runs out it ends the check before the user's own programs. Shells name the first limit differently.
 */
export function kernelLimitsArgv({ processLimit }: Allowance['settings']): string[] {
  const threads = Math.max(processLimit ?? 0, limits.checkProcesses) * THREADS_PER_PROCESS
  const script = `{ ulimit -u ${threads} || ulimit -p ${threads}; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; exec "$@"`
  return ['/bin/sh', '-c', script, 'sh']
}

const stoppedFor = (what: string) =>
  `It was stopped for ${what}. Look for a loop that never ends, or raise the limit in the project's check settings.`

async function watch(
  pid: number,
  { settings, onDisk, inMemory, onNewProcess }: Allowance,
  signal: AbortSignal,
): Promise<string> {
  const memoryMb = settings.memoryLimitMb ?? defaultMemoryMb()
  const processes = settings.processLimit ?? limits.checkProcesses
  const diskMb = settings.diskLimitMb ?? limits.checkDiskBytes / MB
  const startedMs = Date.now()
  const freeAtStart = await Promise.all(onDisk.map(freeBytes))
  let known = new Set<number>()
  for (;;) {
    await sleep(LOOK_EVERY_MS, null, { signal })
    const tree = await processesUnder(pid, LOOK_EVERY_MS / 2).catch(() => [])
    if (tree.some((each) => !known.has(each.pid))) onNewProcess?.()
    known = new Set(tree.map((each) => each.pid))
    if (tree.length > processes) return stoppedFor(`running more than ${processes} processes at once`)
    const filesInMemory = await bytesInMemory(tree, inMemory)
    const memory = tree.reduce((total, { memoryBytes }) => total + memoryBytes, filesInMemory)
    if (memory > memoryMb * MB) return stoppedFor(`using more than ${memoryMb} MB of memory`)

    // Free space is quick to ask, but other programs change it too. So it only says when to count the files.
    const free = await Promise.all(onDisk.map(freeBytes))
    const fall = Math.max(0, ...free.map((now, index) => freeAtStart[index]! - now || 0))
    const isNearlyFull = Math.min(...free) < SPARE_BYTES && fall > SPARE_BYTES
    if (!isNearlyFull && fall + filesInMemory + SPARE_BYTES < diskMb * MB) continue
    const sizes = await Promise.all(onDisk.map((folder) => bytesWritten(folder, startedMs)))
    const written = sizes.reduce((total, size) => total + size, 0)
    if (written + filesInMemory > diskMb * MB) return stoppedFor(`writing more than ${diskMb} MB of files`)
    if (isNearlyFull && written > SPARE_BYTES)
      return 'It was stopped because it had nearly filled the disk. Look for a loop that writes, or free some space.'
  }
}

/** Calls `onExceeded`, with the reason, if the processes that `pid` leads take more than they are allowed. */
export function watchLimits(
  pid: number,
  allowance: Allowance | undefined,
  onExceeded: (problem: string) => void,
): Disposable {
  const ended = new AbortController()
  if (allowance) {
    watch(pid, allowance, ended.signal).then(
      (problem) => ended.signal.aborted || onExceeded(problem),
      (error: unknown) => ended.signal.aborted || console.error(error),
    )
  }
  return { [Symbol.dispose]: () => ended.abort() }
}
