import { setImmediate, setTimeout as sleep } from 'node:timers/promises'

const largestParts = [() => import('../store/store.ts'), () => import('./service.ts')]

/** Long enough for the first screen to be drawn and clicked. */
const QUIET_AFTER_MS = 3000

/** Loads what opening the service takes a part at a time, so that a window is answered in between. */
export async function preloadService(): Promise<void> {
  for (const load of largestParts) {
    await setImmediate()
    await load()
  }
  await setImmediate()
}

/** For a door that stays open: no later call waits for its code, or misses it after an update has replaced the files. */
export async function preloadUseCases(): Promise<void> {
  await sleep(QUIET_AFTER_MS, null, { ref: false })
  const { useCaseNamed, useCaseNames } = await import('./use-cases.ts')
  for (const name of useCaseNames) {
    await sleep(0, null, { ref: false })
    // A call reports the failure, if one comes to need it.
    await useCaseNamed(name).catch(() => {})
  }
}
