import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { HarnessProcess } from '../../src-main/repair/testers/harness-process.ts'
import { describeSuite } from '../../src-main/repair/testers/suite.ts'
import { tempFolder } from '../support/folders.ts'
import { openWorkbench } from './workbench.ts'

test.each([
  ['once is started again', "!fs.existsSync('died')", true],
  ['every time gives no result', 'true', false],
])('a warm process that dies %s', async (_name, when, answers) => {
  const root = tempFolder({
    'package.json': '{"scripts":{"test":"node --test"}}',
    'a.test.js': `const fs = require('node:fs')
if (process.env.COUNTERSIGN_HARNESS && ${when}) {
  fs.writeFileSync('died', '')
  process.kill(process.pid, 'SIGKILL')
}
require('node:test').test('passes', () => {})
`,
  })
  const { bench, release } = await openWorkbench(join(tempFolder(), 'home'), root)
  const suite = await describeSuite(bench, bench.currentTests())
  const harness = new HarnessProcess(bench, bench.workspace, suite)
  onTestFinished(async () => {
    await harness.close()
    await release()
  })
  const request = { files: suite.files, tests: null, bail: false, fuel: 1e6, stepLimitMs: 30_000 }
  expect((await harness.run([], request, 60_000)) !== null).toBe(answers)
})
