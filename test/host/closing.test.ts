import { expect, test, vi } from 'vitest'
import { submission } from '../support/gate.ts'
import { serviceWithModel } from '../support/service.ts'

test('closing the service stops a call that its door would go on waiting for', async () => {
  const { call, service, server, close } = await serviceWithModel(() => new Promise(() => {}))
  const { id } = await call('gate.submit', submission())
  const { actor } = await call('actor.me')
  const caller = { actor, door: 'desktop', signal: new AbortController().signal }
  const outcome = service.call('change.ask', { id, question: 'Why?' }, caller).catch(({ message }) => message)
  await vi.waitFor(() => expect(server.requests).toHaveLength(1), { timeout: 100_000 })
  await close()
  expect(await outcome).toBe('Countersign was closed.')
})
