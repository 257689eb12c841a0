import type { RunnerAdapter } from '../adapter.ts'
import { javascript } from '../node/adapter.ts'
import { manifestKeys } from '../node/scripts.ts'
import { program, wordsOf } from '../shell.ts'

async function settings(read: (path: string) => Promise<string>): Promise<string[]> {
  const { parseDocument } = await import('yaml')
  const words = wordsOf(await read('test/mocha.opts'))
  for (const path of ['.mocharc.json', '.mocharc.yml', '.mocharc.yaml', 'package.json']) {
    const document = parseDocument(await read(path))
    for (const key of ['require', 'file', 'spec']) {
      const value = document.getIn(path === 'package.json' ? ['mocha', key] : [key])
      const values = [JSON.parse(JSON.stringify(value ?? [])) as unknown].flat()
      words.push(...values.flatMap((each) => [`--${key}`, String(each)]))
    }
  }
  return words
}

export const mocha: RunnerAdapter = {
  id: 'mocha',
  calledBy: program('_?mocha|ts-mocha'),
  sources: javascript,
  selects: 'cases',
  configFiles: ['**/.mocharc{,.*}', '**/mocha.opts'],
  testParts: { '**/package.json': manifestKeys('mocha') },
  traces: { names: 'mocha', modules: 'mocha', globals: 'mocha', variables: 'MOCHA_\\w+' },
  harness: { settings, defaultFolder: 'test', sharesSetUp: true },
  waitingTest: (call) => `;(globalThis.it || globalThis.test)('waits', () => ${call}).timeout(0)`,
}
