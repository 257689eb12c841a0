import { once } from 'node:events'
import { chmodSync, readFileSync } from 'node:fs'
import { copyFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { useCases } from '../../src-main/host/all-use-cases.ts'
import { explainFailure } from '../../src-main/platform/explain-failure.ts'
import { parseInput } from '../../src-main/use-case/use-case.ts'
import { tempFolder } from '../support/folders.ts'
import { runCommand } from '../support/processes.ts'
import { openTestService } from '../support/service.ts'

test('a bad setting is named as the form names it in the window, and as JSON does elsewhere', async () => {
  const { service, call, project } = await openTestService()
  const path = await project({ 'a.txt': 'a\n' })
  const { settings } = await call('project.checks', { path })
  const input = { path, settings: { ...settings, ports: [NaN, 70_000], timeLimitSeconds: 0 } }
  const actor = await service.signIn({ actor: 'admin' })
  await expect(service.call('project.setChecks', input, { actor, door: 'desktop' })).rejects.toThrow(
    'Ports, item 1: must be a number\nPorts, item 2: must be at most 65,535\nTime limit seconds (in settings): must be above 0',
  )
  await expect(call('project.setChecks', input)).rejects.toThrow('timeLimitSeconds (in settings)')
})

test("no use case answers a bad field in the schema library's words", () => {
  const values = [undefined, null, '', 'x'.repeat(30_000), -1, 1.5, 1e99, true, [], [{}], [null], { x: 1 }]
  const messages = new Set<string>()
  for (const { input } of Object.values(useCases))
    for (const value of values) {
      const fields = Object.keys(input.shape ?? { kind: 0 }).map((name) => [name, value])
      try {
        parseInput(input, Object.fromEntries(fields))
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal)
        for (const line of error.message.split('\n')) messages.add(line)
      }
    }
  expect(messages.size).toBeGreaterThan(100)
  expect(
    [...messages].filter((line) => /Invalid|Too (big|small)|expected |\[\d|undefined/.test(line)),
  ).toEqual([])
})

test("the system's refusals are put plainly, and a fault's details go to a file", async () => {
  const home = tempFolder({ 'a.txt': 'a' })
  const explained = (error) => explainFailure(error, 'prove a change', home).message
  const tooBig = Object.assign(new Error("EFBIG: file too large, copyfile 'a' -> 'b'"), {
    code: 'EFBIG',
    path: 'a',
    dest: 'b',
  })
  expect(explained(tooBig)).toMatch(/^Could not prove a change: a file is larger than .* \(b\)\. Raise/)
  const real = await copyFile(join(home, 'a.txt'), join(home, 'a.txt/b')).catch(explained)
  expect(real).toContain('a file is where a folder should be')

  const fault = explained(new TypeError("Cannot read properties of undefined (reading 'toWellFormed')"))
  expect(fault).toContain(join(home, 'errors.log'))
  expect(fault).not.toContain('toWellFormed')
  expect(readFileSync(join(home, 'errors.log'), 'utf8')).toContain('toWellFormed')
})

test("connecting to some other program's server says so", async () => {
  const other = createServer((_request, response) => response.end('{"ok":true}')).listen(0, '127.0.0.1')
  onTestFinished(() => other.close().closeAllConnections())
  await once(other, 'listening')
  const { service } = await openTestService()
  const url = `http://127.0.0.1:${other.address().port}`
  await expect(service.connect({ url, token: 'cs_x' }, 'cli', null)).rejects.toThrow(
    "not a Countersign server's",
  )
})

test.skipIf(process.platform !== 'linux')(
  'a window that dies of SIGTRAP gives the remedy, and 1',
  async () => {
    const folder = tempFolder({ electron: '#!/bin/sh\nulimit -c 0\nkill -TRAP $$\n' })
    chmodSync(join(folder, 'electron'), 0o755)
    const env = { COUNTERSIGN_HOME: tempFolder(), ELECTRON_OVERRIDE_DIST_PATH: folder, DISPLAY: ':none' }
    const { code, stderr } = await runCommand([], env)
    expect(code).toBe(1)
    expect(stderr).toContain(`sudo chmod 4755 '${join(folder, 'chrome-sandbox')}'`)
  },
)
