import type { RunnerAdapter } from '../adapter.ts'
import { javascript } from '../node/adapter.ts'
import { manifestKeys } from '../node/scripts.ts'
import { program } from '../shell.ts'

export const mocha: RunnerAdapter = {
  id: 'mocha',
  calledBy: program('_?mocha|ts-mocha'),
  sources: javascript,
  selects: 'cases',
  configFiles: ['**/.mocharc{,.*}', '**/mocha.opts'],
  testParts: { '**/package.json': manifestKeys('mocha') },
}
