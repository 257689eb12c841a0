import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startModelServer } from '../../support/model-server.ts'
import { commandLine } from './cli.ts'

const lacking = (report) =>
  Object.fromEntries(report.parts.filter(({ ok }) => !ok).map(({ name, detail }) => [name, detail]))

test('doctor exits 0 when only optional things are missing, and says how to get them', async () => {
  const { code, value } = await commandLine({ COUNTERSIGN_SANDBOX: 'off', PATH: '' }).json(['doctor'])
  expect({ code, ok: value.ok }).toEqual({ code: 0, ok: true })
  expect(lacking(value)).toMatchObject({
    Sandbox: expect.stringContaining('COUNTERSIGN_SANDBOX'),
    git: expect.stringContaining('Install git'),
    Model: expect.stringContaining('--base-url'),
  })
})

test('doctor reports when nobody can sign in, and names the model without contacting it', async () => {
  const server = await startModelServer([])
  const { code, stdout } = await commandLine({ COUNTERSIGN_TOKEN: 'not-a-token' })
    .run(['doctor', '--base-url', server.baseUrl, '--model', 'coder'])
    .finally(() => server.close())
  expect(code).toBe(0)
  expect(stdout).toMatch(/^optional +Actor .*token/m)
  expect(stdout).toMatch(/^ok +Model +coder at /m)
  expect(server.headers).toEqual([])
})

test('doctor reports a damaged store with everything else, and exits 1', async () => {
  const { home, json } = commandLine()
  writeFileSync(join(home, 'store.db'), 'not a database'.repeat(100))
  const { code, value } = await json(['doctor'])
  expect(code).toBe(1)
  expect(lacking(value).Store).toMatch(/is damaged.*Restore it/)
  expect(value.parts).toContainEqual(expect.objectContaining({ name: 'ripgrep', ok: true }))
})
