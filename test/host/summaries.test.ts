import { expect, test } from 'vitest'
import { summariseRun } from '../../src-main/workstation/runs/summary.ts'
import { tempFolder } from '../support/folders.ts'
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

test('the log names the project whose policy was edited, however it is known', async () => {
  const { call, events } = await openTestService()
  const { project } = await call('gate.submit', submission())
  const opened = await call('project.open', { path: tempFolder() })
  for (const projectId of [project.id, opened.id])
    await call('policy.set', { projectId, text: 'maxFiles: 3' })
  await call('policy.set', { projectId: 'unseen', projectName: 'Unseen', text: 'maxFiles: 3' })
  await call('policy.clearOverride', { projectId: project.id })
  // A team's server does not know this computer's folders.
  const folderName = process.env.TEST_GATE === 'postgres' ? `project ${opened.id}` : opened.name
  expect((await events({ action: 'policy.edited' })).map(({ summary }) => summary.split(' (')[0])).toEqual([
    `Edited the policy of ${project.name}`,
    `Edited the policy of ${folderName}`,
    'Edited the policy of project unseen',
    `Cleared the policy of ${project.name}`,
  ])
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
