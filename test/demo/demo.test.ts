import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { appFile } from '../../src-main/platform/app-files.ts'
import { tempFolder } from '../support/folders.ts'
import { openTestService } from '../support/service.ts'

const fixes = [
  ['src/cart.js', 'line.quantiy', 'line.quantity'],
  ['src/cart.js', 'cents + discount', 'cents - discount'],
  ['src/catalogue.js', 'page < lastPage', 'page <= lastPage'],
  ['src/catalogue.js', 'listed ||', 'listed &&'],
  ['src/receipt.js', 'customer.name', 'customer?.name'],
]

function applyFix(root, [path, wrong, right]) {
  writeFileSync(join(root, path), readFileSync(join(root, path), 'utf8').replace(wrong, right))
}

test('five of its six tests fail, each from a one-line bug of its own', () => {
  const root = tempFolder()
  cpSync(appFile('demo/buggy-app'), root, { recursive: true })
  const passing = () => {
    const { stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=tap'], {
      cwd: root,
      encoding: 'utf8',
    })
    return /# tests 6\n[^]*# pass (\d)/.exec(stdout)?.[1]
  }
  const counts = [passing()]
  for (const fix of fixes) {
    applyFix(root, fix)
    counts.push(passing())
  }
  expect(counts).toEqual(['1', '2', '3', '4', '5', '6'])
})

test('a review lists the six faults that no test sees', async () => {
  const { call, run } = await openTestService()
  const { path } = await call('project.openDemo')
  const { findings } = await run('run.review', { path, fix: false })
  expect(findings.map(({ rule }) => rule).toSorted()).toEqual([
    'html/wcag/h37',
    'no-eval',
    'react/exhaustive-deps',
    'react/jsx-key',
    'secret/assigned',
    'unescaped-html',
  ])
})

test.each([
  ['before', []],
  ['after', fixes],
])('the tour shows every decision %s the bugs are fixed', async (_, applied) => {
  const { call } = await openTestService()
  const { path } = await call('project.openDemo')
  for (const fix of applied) applyFix(path, fix)
  const changes = await call('demo.tour', { path })
  expect(changes.map(({ decision, status }) => [decision.mode, status])).toEqual([
    ['auto_approved', 'approved'],
    ['warning', 'approved'],
    ['approval_required', 'pending'],
    ['approval_required', 'pending'],
    ['blocked', 'blocked'],
  ])
  expect(changes.slice(0, 4).map(({ decision }) => decision.approvalsNeeded)).toEqual([0, 0, 1, 2])
})
