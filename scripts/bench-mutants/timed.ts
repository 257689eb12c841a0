// Runs a program, and reads the clock and the CPU time of its whole process tree. It needs Linux.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'

const SAMPLE_MS = 100
const TICKS_A_SECOND = 100

/** In seconds. */
export interface Cost {
  wall: number
  cpu: number
}

function statOf(pid: string) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
      .map(Number)
    const ticks = fields.slice(11, 15).reduce((sum, each) => sum + each)
    return [{ pid: Number(pid), parent: fields[1], ticks }]
  } catch {
    return [] // It has just ended.
  }
}

function ticksUnder(root: number): number {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statOf)
  const total = (pid: number): number =>
    all.reduce(
      (sum, each) => sum + (each.pid === pid ? each.ticks : each.parent === pid ? total(each.pid) : 0),
      0,
    )
  return total(root)
}

/** `afterOutput` is the part of `whole` that came after the first output on stdout. */
export async function timedNode(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const start = performance.now()
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
  let [ticks, last, output] = [0, 0, '']
  // A tree that is killed takes its time out of the sum, so only the rises count.
  const sample = (): Cost => {
    const now = ticksUnder(Number(child.pid))
    ticks += Math.max(0, now - last)
    last = now
    return { wall: (performance.now() - start) / 1000, cpu: ticks / TICKS_A_SECOND }
  }
  const timer = setInterval(sample, SAMPLE_MS)
  let first: Cost | undefined
  child.stdout.once('data', () => (first = sample()))
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data))
  await once(child, 'close')
  clearInterval(timer)
  const whole = sample()
  const { wall, cpu } = first ?? whole
  return { whole, afterOutput: { wall: whole.wall - wall, cpu: whole.cpu - cpu }, output }
}
