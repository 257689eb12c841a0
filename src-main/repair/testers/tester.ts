import type { Edit } from '../edit.ts'

/** A test, or a file that fails as a whole, as it ran on probed source. */
export interface ObservedTest {
  id: string
  name: string
  file: string | null
  passed: boolean
  message: string
  /** It failed in a way that may end the whole suite: an uncaught exception or a hang. */
  crashed: boolean
  durationMs: number
  /** What the probes saw while it ran, or while what it needs was loaded. */
  seen: Uint32Array
}

export interface PreparedSource {
  path: string
  text: string
  probed: string
  fuelPoints: number[]
}

/** Tries candidates, on several lanes at once. It only guides the search: proof comes from the real checks. */
export interface Tester {
  readonly lanes: number
  /** Sets the code that later calls start from. */
  use(sources: readonly PreparedSource[]): void
  /** Runs the suite on probed source, with one file replaced if `changed` is given. null when it could not. */
  observe(lane: number, changed?: Pick<PreparedSource, 'path' | 'probed'>): Promise<ObservedTest[] | null>
  /** Whether all of `tests` pass with the edit. */
  passes(lane: number, edit: Edit, tests: readonly ObservedTest[]): Promise<boolean>
  close(): Promise<void>
}
