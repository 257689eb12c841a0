import type { RunnerAdapter } from '../adapter.ts'
import { javascript } from '../node/adapter.ts'
import { manifestKeys } from '../node/scripts.ts'
import { program } from '../shell.ts'
import { tapReader } from './reader.ts'

export const tape: RunnerAdapter = {
  id: 'tap',
  calledBy: program('tape'),
  library: 'tape',
  sources: javascript,
  selects: 'files',
  traces: { names: 'tape?', modules: 'tape?', variables: 'TAP(_\\w+)?' },
  harness: {},
}

/** Anything that prints TAP. node-tap also has a hook, which tells the file of each test. */
export const tap: RunnerAdapter = {
  id: 'tap',
  calledBy: program('tap|bats|--tap'),
  selects: 'files',
  readsAnyOutput: true,
  testFiles: ['**/tap-snapshots/**'],
  configFiles: ['**/.taprc{,.*}'],
  testParts: { '**/package.json': manifestKeys('tap') },

  async instrument() {
    const reader = await tapReader(null)
    return { line: (text) => reader.line(text), read: async () => [reader.finish() ?? []].flat() }
  },
}
