import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { fakeAgent, sums, writing } from '../agents/fake.ts'
import { startHost } from '../clients/editor/host.ts'
import { writeFiles } from '../support/folders.ts'
import { fixAdd } from '../support/maths-project.ts'
import { runCommand } from '../support/processes.ts'
import { afterChecks, launch, removeFolder, scratchFolder } from './launch.ts'

test("the window follows, answers and cancels an editor's runs, and a terminal cancels the window's", async () => {
  const scratch = scratchFolder()
  const [home, folder] = [join(scratch, 'home'), join(scratch, 'sums')]
  writeFiles(folder, sums)
  // So that no login of the user's own is used.
  const variables = { HOME: join(scratch, 'user'), CI: 'true' }
  mkdirSync(variables.HOME)
  const agent = fakeAgent(scratch, { turns: [{ ask: 'Edit maths.js', ...writing(fixAdd) }] })
  const editor = await startHost(home, variables)
  const startTask = () => editor.ask('run/task', { folder, request: 'Make add add', agent })
  await editor.ask('project/trust', { folder, trusted: true })
  const first = await startTask()
  await editor.hears('run', ({ questions }) => questions.length > 0)

  // It opens while the run only waits, and has nothing new to say.
  const app = await launch(home, folder, variables)
  const { page, button } = app
  const bar = page.getByRole('region', { name: 'Run in progress' })
  try {
    await expect(bar).toContainText(
      /Task, started by admin in an editor: .* asks for permission/,
      afterChecks,
    )
    await bar.getByRole('button', { name: 'Show' }).click()
    await expect(page.getByRole('heading', { name: 'asks for permission' })).toBeVisible()
    await app.expectAccessible('run-elsewhere')
    await button('Allow').click()
    await expect(button('Export')).toBeVisible(afterChecks)
    await expect(page.getByRole('log', { name: 'Activity' })).toContainText('Proposed')
    expect(await editor.ask('run/wait', first)).toMatchObject({
      end: 'done',
      changeIds: [expect.any(String)],
    })

    const second = await startTask()
    await bar.getByRole('button', { name: 'Cancel' }).click()
    expect((await editor.ask('run/wait', second)).summary).toContain('cancelled by admin in the app')
    await expect(bar).toBeHidden(afterChecks)

    const { value: own } = await app.request('run.task', { path: folder, request: 'Again', agents: [agent] })
    const heard = await editor.hears('run', (run) => run.id === own.id && (run.end ?? run.questions[0]))
    expect(heard).toMatchObject({ end: null })
    expect(await runCommand(['cancel', folder], { COUNTERSIGN_HOME: home })).toMatchObject({ code: 0 })
    await expect(bar).toBeHidden(afterChecks)

    await editor.ask('project/trust', { folder, trusted: false })
    await expect(page.getByText('Not trusted', { exact: true })).toBeVisible()
  } finally {
    await editor.stop()
    await app.close()
    removeFolder(scratch)
  }
})
