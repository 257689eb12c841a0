import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from '@playwright/test'
import { fakeAgent, sums, writing } from '../agents/fake.ts'
import { writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd } from '../support/maths-project.ts'
import { afterChecks, launch, removeFolder, scratchFolder } from './launch.ts'

test('outside agents are picked, ask for permission, and are shown side by side', async () => {
  const scratch = scratchFolder()
  const bin = join(scratch, 'agents/bin')
  writeFiles(join(scratch, 'sums'), sums)
  writeFiles(bin, { 'play.json': '' })
  writeFiles(bin, {
    opencode: `#!/bin/sh\nexec ${fakeAgent(bin, { turns: [writing(fixAdd, breakWhole)] })}\n`,
  })
  chmodSync(join(bin, 'opencode'), 0o755)
  // So that no agent or login of the user's own is used.
  const app = await launch(join(scratch, 'home'), join(scratch, 'sums'), {
    HOME: join(scratch, 'agents'),
    PATH: bin + delimiter + process.env.PATH,
    CI: 'true',
  })
  const { page, button } = app
  try {
    await app.confirm('Trust and run checks')
    await button('New task').click()
    await page.getByLabel('What should be done?').fill('Make add add')
    await page.getByLabel('OpenCode').check()
    await page
      .getByLabel('Another agent’s command')
      .fill(fakeAgent(bin, { turns: [{ ask: 'Edit maths.js', ...writing(fixAdd) }] }, 'careful'))
    await expect(page.getByText('talks to its own provider')).toBeVisible()
    await app.expectAccessible('agent-picker')
    await button('Start task').click()

    await expect(page.getByRole('heading', { name: 'asks for permission' })).toBeVisible(afterChecks)
    await app.expectAccessible('agent-question')
    await button('Allow').click()
    await expect(button('Export')).toBeVisible(afterChecks)
    const ranking = page.getByRole('region', { name: 'Ranked by proof' })
    await expect(ranking.getByRole('columnheader')).toHaveText(['Agent', /^1\. .*careful/, '2. OpenCode'])
    await expect(ranking.getByRole('row', { name: /^Proof/ }).getByRole('cell')).toHaveText([
      'proven',
      'failing',
    ])
    await expect(button('Apply all')).toBeHidden()
    await app.expectAccessible('agent-ranking')
    await button('Open the change by OpenCode').click()
    await expect(app.change).toContainText('Agent: OpenCode')
  } finally {
    await app.close()
    removeFolder(scratch)
  }
})
