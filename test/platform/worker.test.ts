import { describe, expect, test } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { workerJobs } from '../../src-main/platform/worker-pool.ts'
import type * as Jobs from './sample.worker.ts'

describe.each(['thread', 'process'] as const)('jobs in a %s', (kind) => {
  const jobs = workerJobs<typeof Jobs>(import.meta.url, 'sample', kind)

  test('carry bytes and maps, refusals and error codes', async () => {
    const value = new Map([['a', new Uint8Array([0, 255])]])
    expect(await jobs.run('echo', [value])).toEqual(value)
    expect((await jobs.run('pid', [])) === process.pid).toBe(kind === 'thread')
    await expect(jobs.run('refuse', [])).rejects.toStrictEqual(new Refusal('conflict', 'No.'))
    await expect(jobs.run('fail', ['EACCES'])).rejects.toMatchObject({ message: 'Broken', code: 'EACCES' })
  })

  test('go on in a new worker after one dies or is cancelled', async () => {
    await expect(jobs.run('exit', [3])).rejects.toThrow(`its ${kind} ended with 3`)
    const cancel = new AbortController()
    const spinning = jobs.run('spin', [], cancel.signal)
    cancel.abort(new Error('Cancelled'))
    await expect(spinning).rejects.toThrow('Cancelled')
    expect(await jobs.run('echo', [1])).toBe(1)
  })
})
