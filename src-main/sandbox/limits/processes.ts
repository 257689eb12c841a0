import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

export interface RunningProcess {
  pid: number
  parent: number
  group: number
  name: string
  memoryBytes: number
}

const KB = 1024

async function fromProc(pid: string): Promise<RunningProcess[]> {
  const status = await readFile(`/proc/${pid}/status`, 'latin1').catch(() => '')
  const field = (name: string) => new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(status)?.[1] ?? '0'
  if (!status || field('State') === 'Z') return []
  // Not the pages of programs and libraries, which processes share and the system can drop.
  const memoryBytes = (Number(field('RssAnon')) + Number(field('VmSwap'))) * KB
  return [
    {
      pid: Number(pid),
      parent: Number(field('PPid')),
      group: Number(field('NSpgid')),
      name: field('Name'),
      memoryBytes,
    },
  ]
}

async function fromPs(): Promise<RunningProcess[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,pgid=,rss='], {
    maxBuffer: Infinity,
  })
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group, rss]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    name: '',
    memoryBytes: Number(rss) * KB,
  }))
}

async function allProcesses(): Promise<RunningProcess[]> {
  if (process.platform !== 'linux') return process.platform === 'win32' ? [] : fromPs()
  const found: RunningProcess[] = []
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  // A few at a time, since there may be more of them than this process can open files.
  while (pids.length > 0) found.push(...(await Promise.all(pids.splice(0, 64).map(fromProc))).flat())
  return found
}

let latest: { at: number; all: Promise<RunningProcess[]> } | undefined

/** The group that `leader` leads and all that they started, parents first. Checks that run together share a look. */
export async function processesUnder(leader: number, maxAgeMs: number): Promise<RunningProcess[]> {
  if (!latest || performance.now() - latest.at > maxAgeMs)
    latest = { at: performance.now(), all: allProcesses() }
  const all = await latest.all
  const children = Map.groupBy(all, ({ parent }) => parent)
  const tree = new Set(all.filter(({ pid }) => pid === leader))
  const addDescendants = () =>
    tree.forEach(({ pid }) => children.get(pid)?.forEach((child) => tree.add(child)))
  addDescendants()
  for (const orphan of all.filter(({ group }) => group === leader)) tree.add(orphan)
  addDescendants()
  return [...tree]
}
