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
  configFiles: ['**/jest.{config,setup}.*'],
  testParts: { '**/package.json': manifestKeys('jest') },
}
