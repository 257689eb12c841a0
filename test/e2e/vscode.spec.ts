import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { readTree, writeFiles } from '../support/folders.ts'
import { promptOf, type Reply, startModelServer } from '../support/model-server.ts'
import { lacking, startVsCode, type VsCode } from './code-server.ts'
import { afterChecks, launch, removeFolder, scratchFolder } from './launch.ts'

const KEY = 'the-key-for-the-scripted-server'
const scratch = scratchFolder()
const home = join(scratch, 'home')
const shop = join(scratch, 'shop')
const replies: Reply[] = []
let model: Awaited<ReturnType<typeof startModelServer>>
let code: VsCode

const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.test', ...args], { cwd: shop })
const textOf = (path: string) => readFileSync(join(shop, path), 'utf8')
const hosts = () => readFileSync(code.started, 'utf8').split('\n').filter(Boolean)

test.skip(lacking.length > 0 && !process.env.CI, `${lacking.join(' and ')} must be installed`)
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  model = await startModelServer(() => replies.shift() ?? 'Done.', { apiKey: KEY })
  cpSync('demo/buggy-app', shop, { recursive: true })
  // None of these may be taken from a workspace.
  const own = {
    'countersign.path': './missing',
    'countersign.endpoint': model.baseUrl,
    'countersign.model': 'theirs',
  }
  writeFiles(shop, { '.vscode/settings.json': JSON.stringify(own) })
  git('init', '--initial-branch=main')
  git('add', '.')
  git('commit', '--message=Open the shop')
  code = await startVsCode(scratch, home)
  await code.open(shop)
})
test.afterAll(async () => {
  await Promise.all([code?.close(), model?.close()])
  removeFolder(scratch)
})

test('it is small, starts when it is needed, and runs nothing in Restricted Mode', async () => {
  const { page } = code
  expect(statSync(code.vsix).size).toBeLessThan(2_000_000)
  await expect(code.statusBar).toContainText('Restricted Mode', afterChecks)
  expect(hosts()).toEqual([])
  await code.sideBarTab.click()
  await expect(code.row('Actor and Model', /^Demo admin/)).toBeVisible(afterChecks)
  await code.command('Countersign: Review Project')
  await code.press(/only in a workspace that you trust/, 'Manage Workspace Trust')
  await page
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click()
  await expect(page.getByText('You trust this folder')).toBeVisible()
  await page.getByRole('button', { name: /^Close Modal Editor/ }).click()
  await expect(page.getByText('This project has no changes yet')).toBeVisible(afterChecks)
  await expect(code.row('Actor and Model', /^No model/)).toBeVisible()
})

test('the demo is reviewed, with findings in Problems and each change as a diff', async () => {
  const { page } = code
  await code.command('Countersign: Review Project')
  await expect(code.notice(/Open Report/)).toBeVisible({ timeout: 540_000 })
  expect(String(git('status', '--porcelain'))).toBe('')
  await code.row('Changes', /^Replace \|\| with &&/).click()
  await expect(page.locator('.editor.modified')).toContainText(/listed\s&&/)
  await expect(code.row('Current Change', /^Risk: Warning/)).toBeVisible()
  await page.keyboard.press('ControlOrMeta+Shift+M')
  await expect(page.locator('.markers-panel')).toContainText('eval can be harmful')
  await code.picture('review')
  await page.keyboard.press('ControlOrMeta+J')
})

test('Apply All writes nothing while a file is unsaved, and then applies every change', async () => {
  async function applyAll() {
    await code.command('Countersign: Apply All')
    await code.dialog.getByRole('button', { name: 'Apply All' }).click()
  }
  await code.openFile('src/cart.js')
  await code.page.keyboard.type(' ')
  await applyAll()
  await expect(code.notice(/cart\.js.*unsaved|unsaved.*cart\.js/)).toBeVisible(afterChecks)
  expect(String(git('status', '--porcelain'))).toBe('')

  await code.command('File: Revert File')
  await applyAll()
  await expect(code.notice(/Applied \d+ changes/)).toBeVisible(afterChecks)
  expect(textOf('src/catalogue.js')).toContain('product.listed && product.stock')
  await expect(code.row('Changes', /./)).toHaveText(['History'])
  git('commit', '--all', '--message=Apply the fixes')
})

test('an edit is proved from Source Control, and its marks go stale with typing', async () => {
  const { page, statusBar } = code
  appendFileSync(
    join(shop, 'src/cart.js'),
    '\nexport function isEmpty(lines) {\n  return lines.length === 0;\n}\n',
  )
  await page.keyboard.press('Control+Shift+G')
  await expect(page.locator('.sidebar').getByRole('treeitem', { name: /^cart\.js, Modified/ })).toBeVisible()
  await page.locator('.sidebar').getByRole('button', { name: 'Prove My Changes' }).click()
  await expect(statusBar).toContainText(/Passing, \d lines? not run/, afterChecks)
  await expect.poll(code.gutterMarks).toContain('fresh')
  await statusBar.getByRole('button', { name: /^Countersign: Passing/ }).click()
  await expect(code.row('Current Change', /^Why this decision/)).toBeVisible()
  await code.picture('prove')

  await page.locator('.view-line', { hasText: 'subtotal' }).first().click()
  await page.keyboard.type(' ')
  await expect(statusBar).toContainText('Stale: Passing')
  await expect.poll(async () => new Set(await code.gutterMarks())).toEqual(new Set(['stale']))
  await code.command('File: Revert File')
  await expect.poll(code.gutterMarks).toContain('fresh')
})

test('a task gets its key from secret storage, and its change is approved in the desktop window', async () => {
  const { page } = code
  await code.command('Countersign: Set API Key')
  await code.choose('Which endpoint?', 'Another endpoint')
  await code.answer('Another endpoint', model.baseUrl)
  await code.answer('API key for', KEY)
  await code.choose('Which model?', 'scripted')
  await expect(code.row('Actor and Model', /^scripted/)).toBeVisible()

  const title = 'Say what a subtotal is'
  const summary = 'Add [a comment](command:workbench.action.closeWindow)'
  const files = ['src/cart.js', '.github/CODEOWNERS']
  const edit = {
    path: files[0],
    old: 'export function subtotal',
    new: '/** In cents. */\nexport function subtotal',
  }
  replies.push(
    JSON.stringify({
      summary,
      steps: ['Describe it'],
      files,
      commands: [],
      risk: { level: 'high', reason: 'Owners.' },
    }),
    {
      calls: [
        { name: 'edit_file', args: edit },
        { name: 'write_file', args: { path: files[1], content: 'src/cart.js @shop\n' } },
        { name: 'finish_change', args: { title, reason: 'The unit was not said.' } },
      ],
    },
  )
  await page.locator('.view-line', { hasText: 'lines.reduce' }).click({ clickCount: 3 })
  await code.command('Countersign: Ask for a Task')
  await expect(code.quickInput).toContainText('src/cart.js:2-2')
  await code.answer('A task in shop', title)
  await code.choose('Which agent?', "Countersign's agent")
  await expect(code.notice('The agent has a plan')).toContainText('(command:workbench', afterChecks)
  expect(promptOf(model.requests.at(-1)!)).toContain('lines.reduce')
  await code.picture('plan')
  await code.row('Activity', /^Go ahead with this plan/).click()
  await code.dialog.getByRole('button', { name: 'Go Ahead' }).click()
  await expect(code.row('Awaiting My Approval', title)).toBeVisible(afterChecks)
  expect(Object.values(readTree(home)).filter((content) => content.includes(KEY))).toEqual([])

  const app = await launch(home, shop)
  try {
    await app.goTo('Changes')
    await app.row(title).click()
    await app.button('Approve').click()
    await app.confirm('Approve')
  } finally {
    await app.close()
  }
  await expect(page.getByText('Nothing awaits your approval')).toBeVisible()
  await page.locator('.editor-actions').getByRole('button', { name: 'Apply', exact: true }).click()
  await expect(code.notice(`Applied "${title}"`)).toBeVisible(afterChecks)
  expect(textOf('src/cart.js')).toContain('/** In cents. */')
})

test('a host that is killed is started again, and the change can still be undone', async () => {
  const [host, ...others] = hosts()
  expect(others).toEqual([])
  process.kill(Number(host), 'SIGKILL')
  await code.press('Countersign stopped unexpectedly', 'Start Again')
  await code.page
    .locator('.editor-actions')
    .getByRole('button', { name: 'Undo the Change' })
    .click(afterChecks)
  await expect(code.notice('Undid')).toBeVisible(afterChecks)
  expect(textOf('src/cart.js')).not.toContain('In cents')
})
