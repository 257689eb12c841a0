import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { XMLParser } from 'fast-xml-parser'
import { expect, test } from 'vitest'
import { needs } from '../runners/project.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { breakWhole, fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { runCommand } from '../support/processes.ts'
import { commit, git, repository } from '../support/service.ts'

test('with no state and a detached head, a failing proof exits 1 and still writes its three reports', async () => {
  const cwd = repository({
    ...maths,
    'maths.test.js': maths['maths.test.js'].replace('truncates', 'cuts <&>'),
  })
  git(cwd, 'switch', '-q', '--detach')
  commit(cwd, { 'maths.js': mathsWith(fixAdd, breakWhole) })
  const out = tempFolder()
  const files = ['report', 'sarif', 'junit'].flatMap((name) => [`--${name}`, join(out, name)])
  const env = { COUNTERSIGN_HOME: join(tempFolder(), 'new'), CI: 'true', DISPLAY: '' }
  expect((await runCommand(['prove', '--since', 'main', ...files], env, { cwd })).code).toBe(1)

  const { report, sarif, junit } = readTree(out)
  expect(report).toContain('Regressed')
  expect(JSON.parse(sarif).version).toBe('2.1.0')
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', htmlEntities: true })
  const cases = parser.parse(junit).testsuites.testsuite.flatMap(({ testcase }) => testcase)
  expect(Object.fromEntries(cases.map(({ name, failure }) => [name, failure?.type ?? 'passed']))).toEqual({
    proof: 'failing',
    policy: 'passed',
    adds: 'passed',
    'cuts <&>': 'regressed',
    halves: 'failed-before',
  })
})

test("the manual's GitHub workflows pass actionlint", (context) => {
  needs(context, 'actionlint', 'actionlint -version')
  const pages = ['ci', 'team'].map((page) => readFileSync(`docs/${page}.md`, 'utf8')).join('')
  const workflows = pages.match(/^# \.github\/workflows\/[^]*?(?=^```)/gm)
  expect(workflows.length).toBeGreaterThan(1)
  for (const input of workflows)
    expect(spawnSync('actionlint', ['-'], { input, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    })
})
