import { join } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { likelyTestFiles } from '../files.ts'
import { javascript } from '../node/adapter.ts'

export const nodeTest: RunnerAdapter = {
  id: 'node:test',
  calledBy: /\b(node|tsx)\b[^&|;]* --test(?![\w-])|\bborp\b|['"]node:test['"]/,
  sources: javascript,
  selects: 'cases',
  isolatesFiles: true,
  configFiles: ['**/node.config.json'],
  traces: { names: 'test_runner', modules: 'test', variables: 'NODE_TEST_\\w+' },
  harness: {},

  async detect(folder) {
    const files = await likelyTestFiles(folder)
    for (const file of files.filter((name) => /test.*\.[cm]?[jt]s$/.test(name)).slice(0, 20)) {
      if (/['"]node:test['"]/.test((await readText(join(folder, file))) ?? '')) return { test: 'node --test' }
    }
    return null
  },
}
