import { setImmediate } from 'node:timers/promises'

const largestParts = [
  () => import('zod'),
  () => import('../store/store.ts'),
  () => import('../gate/index.ts'),
]

/** Loads most of the service's code a part at a time, so that a window is answered in between. */
export async function preloadService(): Promise<void> {
  for (const load of largestParts) {
    await setImmediate()
    await load()
  }
  await setImmediate()
}
