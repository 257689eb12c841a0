import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { tempFolder } from '../support/folders.ts'
import { openTestService } from '../support/service.ts'

test('an export that is cancelled part-way gives the reason, and leaves no file', async () => {
  const { service } = await openTestService()
  const folder = tempFolder()
  const control = new AbortController()
  // The export logs itself before its first byte.
  service.subscribe(() => {
    if (readdirSync(folder).length > 0) control.abort(new Refusal('invalid', 'You cancelled it.'))
  })
  const caller = { actor: await service.signIn({}), door: 'cli', signal: control.signal }
  await expect(
    service.call('audit.export', { format: 'pdf', out: join(folder, 'report.pdf') }, caller),
  ).rejects.toThrow('You cancelled it.')
  expect(readdirSync(folder)).toEqual([])
})
