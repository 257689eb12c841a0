import { expect, test } from 'vitest'
import { leadsFromFailures } from '../../../src-main/fixers/agent/review/leads.ts'

test('a failing test whose runner gives no line is found by its title, within its group', async () => {
  const group = (name: string) => `test('${name}', (t) => {\n  t.test('resets', () => {})\n${'\n'.repeat(48)}`
  const failed = { name: 'safeParse > resets', file: 'test/a.js', status: 'failed', message: 'not equal' }
  const editSession = {
    currentTests: () => ({ outcome: 'failed', tests: [failed], loadErrors: [] }),
    workspace: { root: '/copy', list: async () => ['test/a.js'] },
  }
  const view = { readIfPossible: async () => ({ text: group('parse') + group('safeParse') }) }
  const masker = { mask: async (text: string) => text }
  const [line] = (await leadsFromFailures({ editSession, masker, view }, [])).get('test/a.js')
  expect(line).toBe(52 + 8)
})
