import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../../support/folders.ts'
import { breakWhole, fixAdd, maths, mathsWith } from '../../support/maths-project.ts'
import { repository } from '../../support/service.ts'
import { commandLine } from './cli.ts'

test('prove exits 1 for work that fails or falls short, and says why', async () => {
  const { run, json } = commandLine()
  const cwd = repository({ ...maths, 'docs/notes.md': 'Notes' })
  expect(await run(['prove'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nothing to prove'),
  })

  writeFiles(cwd, { 'maths.js': mathsWith(breakWhole) })
  const failing = await run(['prove'], { cwd: join(cwd, 'docs') })
  expect(failing).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Proving 1 uncommitted file[^]*0 passed, 3 failed/m),
  })
  expect(failing.stdout).toMatch(/^Failing: Edit maths\.js[^]*Regressed .*truncates[^]*3 !== 2/)

  writeFiles(cwd, { 'maths.js': mathsWith(fixAdd) })
  const { code, value } = await json(['prove', '--dir', cwd, '--uncommitted', '--require', 'proven'])
  expect({ code, ...value }).toMatchObject({ code: 0, proof: 'proven', revision: 2 })
  expect((await run(['show', value.id, '--logs'])).stdout).toMatch(/✗ .*halves/)
  expect(await run(['prove', value.id, '--require', 'unchanged'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--require unchanged is not met: add\(.*\) was /),
  })
  expect((await run(['prove', value.id, '--staged'])).code).toBe(2)
})
