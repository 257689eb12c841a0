import { expect, test } from 'vitest'
import { summariseRun } from '../../src-main/service/workstation/runs/summary.ts'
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

test("a run's summary puts no full stop on the end of a command", () => {
  const run = {
    kind: 'review',
    findings: [],
    changes: [],
    tests: { before: null, after: null },
    filesScanned: 2,
    checked: ['go test ./...', 'go vet ./...'],
  }
  expect(summariseRun(run, 'done', [])).toBe(
    'No findings in 2 files (checked: go test ./...; go vet ./...). No change was proposed.',
  )
})
