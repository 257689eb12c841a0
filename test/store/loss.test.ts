import { copyFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openService } from '../../src-main/host/service.ts'
import { submission } from '../support/gate.ts'
import { openTestService } from '../support/service.ts'
import { tamper } from '../support/stores.ts'

/** A closed store whose last event began an incident, and a backup from before that. */
async function storeInIncident() {
  const first = await openTestService()
  const file = join(first.home, 'store.db')
  await first.call('gate.submit', submission())
  await first.close()
  copyFileSync(file, `${file}.backup`)
  const second = await openTestService({ home: first.home })
  await second.call('incident.set', { enabled: true, reason: 'Down' })
  await second.close()
  return { home: first.home, file }
}

test.each([
  ['to nothing', () => 0],
  ['by 100 bytes', (size: number) => size - 100],
])('a store that was cut %s is refused, and left as it is', async (_how, cut) => {
  const { home, file } = await storeInIncident()
  const size = cut(statSync(file).size)
  truncateSync(file, size)
  await expect(openService({ home })).rejects.toThrow('cut short')
  expect(statSync(file).size).toBe(size)
})

test.each([
  ['is gone', (file: string) => rmSync(file)],
  ['is an older backup', (file: string) => copyFileSync(`${file}.backup`, file)],
])('a store that %s does nothing until an Admin accepts the loss', async (_how, damage) => {
  const { home, file } = await storeInIncident()
  damage(file)
  const { call, as } = await openTestService({ home })
  await expect(call('gate.submit', submission())).rejects.toThrow('accept-loss')
  await expect(as('lead')('audit.acceptLoss')).rejects.toThrow('may not')
  await expect(call('gate.submit', submission())).rejects.toThrow('accept-loss')
  await call('audit.acceptLoss')
  await call('gate.submit', submission())
  expect((await call('audit.verify')).intact).toBe(false)
})

test('events that go missing while it is open stop the next apply, and a reset starts afresh', async () => {
  const { call, home } = await openTestService()
  const { id, digest } = await call('gate.submit', submission())
  await tamper({ home }, 'delete from audit_events where seq = (select max(seq) from audit_events)')
  await expect(call('change.apply', { changes: [{ id, digest }] })).rejects.toThrow('lacks event')
  await call('store.reset')
  expect(await call('change.list')).toEqual([])
})
