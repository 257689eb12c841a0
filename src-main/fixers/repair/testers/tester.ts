import type { CheckResult } from '../../../core/check.ts'
import { reachSighting } from '../code/sighting.ts'
import type { Edit } from '../edit.ts'

const WHOLE_SUITE = 'the test command'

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

/** A test that no probe saw may have run anything. */
export const reaches = (test: ObservedTest, { probe }: { probe: number }): boolean =>
  test.seen.length === 0 || test.seen.includes(reachSighting(probe))

/** A check's tests, and with them whatever failed as a whole. No probe has seen them. */
export function asObserved({ tests, loadErrors, outcome, output, durationMs }: CheckResult): ObservedTest[] {
  const shared = { durationMs, seen: new Uint32Array() }
  const unexplained =
    outcome === 'timed_out' ||
    (outcome === 'failed' && loadErrors.length === 0 && !tests.some((test) => test.status === 'failed'))
  const broken = unexplained ? [{ file: null, message: output }] : loadErrors
  return [
    ...tests
      .filter((test) => test.status !== 'skipped')
      .map(({ id, name, file, status, message = '' }) => ({
        ...shared,
        id,
        name,
        file,
        message,
        passed: status === 'passed',
        crashed: false,
      })),
    ...broken.map(({ file, message }) => ({
      ...shared,
      id: file ?? WHOLE_SUITE,
      name: file ?? WHOLE_SUITE,
      file,
      message,
      passed: false,
      crashed: true,
    })),
  ]
}

export interface PreparedSource {
  path: string
  text: string
  probed: string
  fuelPoints: number[]
}

export type ProbedSource = Pick<PreparedSource, 'path' | 'probed'>

/** Tries candidates, on several lanes at once. It only guides the search: proof comes from the real checks. */
export interface Tester {
  readonly lanes: number
  /** Sets the code that later calls start from. */
  use(sources: readonly PreparedSource[]): void
  /** Runs the suite on probed source, with one file replaced if `changed` is given. null when it could not. */
  observe(lane: number, changed?: ProbedSource): Promise<ObservedTest[] | null>
  /** Whether all of `tests` pass with the edit. */
  passes(lane: number, edit: Edit, tests: readonly ObservedTest[]): Promise<boolean>
  close(): Promise<void>
}
