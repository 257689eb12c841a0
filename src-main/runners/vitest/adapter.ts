import type { RunnerAdapter } from '../adapter.ts'
import { javascript } from '../node/adapter.ts'
import { manifestKeys } from '../node/scripts.ts'
import { program } from '../shell.ts'

export const vitest: RunnerAdapter = {
  id: 'vitest',
  calledBy: program('vitest'),
  sources: javascript,
  selects: 'cases',
  isolatesFiles: true,
  resident: 'vitest/resident.mjs',
  waitingTest: (call) => `import { test } from 'vitest'\ntest('waits', () => ${call}, 1e9)`,
  configFiles: ['**/vitest.{config,workspace,setup}.*', '**/vite.config.*'],
  testParts: { '**/package.json': manifestKeys('vitest') },
  traces: {
    names: 'vitest',
    modules: 'vitest|@vitest/[^>]+',
    globals: 'vi|vitest|__vitest\\w*',
    variables: 'VITEST\\w*',
  },
}
