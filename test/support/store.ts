import { onTestFinished } from 'vitest'
import { openStore } from '../../src-main/store/store.ts'
import { tempFolder } from './folders.ts'

/** A new store, closed when the current test ends. `options` open the same store from another process. */
export async function openTestStore() {
  const options = { home: tempFolder() }
  const store = await openStore(options)
  onTestFinished(() => store.close())
  return { store, options }
}
