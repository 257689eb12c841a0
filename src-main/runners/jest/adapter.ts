import type { RunnerAdapter } from '../adapter.ts'
import { javascript } from '../node/adapter.ts'
import { manifestKeys } from '../node/scripts.ts'
import { program } from '../shell.ts'

export const jest: RunnerAdapter = {
  id: 'jest',
  calledBy: program('jest|(?:react-scripts|craco) test'),
  sources: javascript,
  selects: 'cases',
  isolatesFiles: true,
  resident: 'jest/resident.mjs',
  waitingTest: (call, isModule) =>
    `${isModule ? "import { test } from '@jest/globals'\n" : ''}test('waits', () => ${call}, 1e9)`,
  configFiles: ['**/jest.{config,setup}.*'],
  testParts: { '**/package.json': manifestKeys('jest') },
  // Transforming the sources can take ten times as long as running the tests.
  prepare: async () => ({ tempCaches: [process.getuid ? `jest_${process.getuid().toString(36)}` : 'jest'] }),
  traces: {
    names: 'jest',
    modules: '@jest/(globals|expect)|jest|jest-circus|expect',
    globals: 'jest|__jest\\w*',
    variables: 'JEST_\\w+',
  },
}
