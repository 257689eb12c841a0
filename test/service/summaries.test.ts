import { expect, test } from 'vitest'
import { submission } from '../support/gate.ts'
import { openTestService } from '../support/service.ts'

test('the log words a refusal, a status and a setting for a person', async () => {
  const { as, call, events } = await openTestService()
  const lastSummary = async (action: string) => (await events({ action })).at(-1).summary
  const { id } = await call('gate.submit', submission())

  await expect(as('viewer')('change.approve', { id })).rejects.toThrow('may not approve')
  expect(await lastSummary('action.refused')).toBe(
    'Refused to approve a change: The Viewer role may not approve. Ask a Developer or above.',
  )
  await call('change.requestChanges', { id })
  expect(await lastSummary('change.status')).toBe('"Fix the total": approved → changes requested')
  await call('settings.set', { engines: { lint: false }, traceEndpoint: null, tavilyKey: null })
  expect(await lastSummary('settings.edited')).toBe('Edited settings: engines, trace endpoint, Tavily key')
})
