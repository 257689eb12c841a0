import { afterEach, expect, test, vi } from 'vitest'
import { runAndRecord } from '../../src-main/proof/check-run.ts'
import { CheckTimes } from '../../src-main/proof/check-times.ts'

afterEach(() => void vi.useRealTimers())

/** The second at which a first run that prints nothing is stopped. */
async function stoppedAt(startsProcesses: boolean) {
  vi.useFakeTimers()
  const start = Date.now()
  const run = (_kind, _workspace, { signal, onStart, onNewProcess }) => {
    onStart()
    const starting = setInterval(() => startsProcesses && onNewProcess(), 1000)
    return new Promise((resolve) =>
      signal.addEventListener('abort', () => {
        clearInterval(starting)
        resolve({ outcome: 'cancelled', durationMs: Date.now() - start, tests: [], loadErrors: [] })
      }),
    )
  }
  const setup = {
    runner: { run },
    masker: { mask: async (text) => text },
    times: new CheckTimes(null),
    signal: new AbortController().signal,
    onStart() {},
    async onResult() {},
  }
  const result = runAndRecord(setup, { kind: 'test', treeHash: 'tree', purpose: 'baseline' })
  await vi.advanceTimersByTimeAsync(3_600_000)
  expect(await result).toMatchObject({ outcome: 'timed_out' })
  return (await result).durationMs / 1000
}

test('a silent first run is given longer while it starts processes, but not for ever', async () => {
  expect(await stoppedAt(false)).toBe(90)
  expect(await stoppedAt(true)).toBe(629)
})
