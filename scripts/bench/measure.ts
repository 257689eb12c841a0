import { spawn, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'

/** The longest turn of the app's main thread. Its CPU time leaves out any wait for a core or the disk. */
export interface Stall {
  ms: number
  cpuMs: number
}

export const longest = (stalls: Stall[]): Stall => ({
  ms: Math.max(...stalls.map(({ ms }) => ms)),
  cpuMs: Math.max(...stalls.map(({ cpuMs }) => cpuMs)),
})

/** One line of the table. Each list has a figure for each round. */
export interface Result {
  work: string
  unit: 'ms' | 'MB'
  measured: number[]
  baseline?: { name: string; measured: number[] }
  /** The most that the work may cost, in baselines. Without one, the line is there for comparison. */
  target?: number
  stall?: Stall
}

export type Row = () => AsyncGenerator<Result>

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

export async function inRounds<T>(rounds: number, round: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = []
  for (let index = 0; index < rounds; index++) results.push(await round(index))
  return results
}

/** Milliseconds until a program has ended and its output has been read. */
export async function timeProgram(program: string, args: string[], options: SpawnOptions): Promise<number> {
  const start = performance.now()
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] })
  child.stdout.resume()
  await once(child, 'close')
  return performance.now() - start
}

/** Work that went wrong may well have been fast. */
export function expectThat(what: string, actual: unknown, expected: unknown): void {
  if (actual !== expected)
    throw new Error(`Expected ${what} to be ${String(expected)}, not ${String(actual)}.`)
}
