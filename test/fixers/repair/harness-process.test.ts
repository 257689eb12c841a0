import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { HarnessProcess } from '../../../src-main/proof/warm/harness-process.ts'
import { describeSuite } from '../../../src-main/proof/warm/suite.ts'
import { tempFolder } from '../../support/folders.ts'
import { openEditSession } from './edit-session.ts'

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
  const { editSession, release } = await openEditSession(join(tempFolder(), 'home'), root)
  const suite = await describeSuite(editSession, editSession.currentTests())
  const harness = new HarnessProcess(editSession, editSession.workspace, suite)
  onTestFinished(async () => {
    await harness.close()
    await release()
  })
  const request = { files: suite.files, tests: null, bail: false, fuel: 1e6, stepLimitMs: 30_000 }
  expect((await harness.run([], request, 60_000)) !== null).toBe(answers)
})
