import { expect, test } from 'vitest'
import { z } from 'zod'
import type { ToolContext } from '../../../src-main/fixers/agent/tool-context.ts'
import { defineTool } from '../../../src-main/fixers/agent/tools/tool.ts'

const input = z
  .object({
    path: z.string(),
    content: z.string(),
    all: z.boolean(),
    count: z.int(),
    commands: z.array(z.string()),
    severity: z.enum(['low', 'high']),
  })
  .partial()
const echo = defineTool('echo', '', input, async (args) => ({ text: JSON.stringify(args), detail: '' }))
const received = async (args: object) => JSON.parse((await echo.run(args, {} as ToolContext, 0)).text)

test.each([
  [{ all: 'true' }, { all: true }],
  [{ all: 'False' }, { all: false }],
  [{ all: 0 }, { all: false }],
  [{ count: ' 12' }, { count: 12 }],
  [{ content: 404 }, { content: '404' }],
  [{ content: false }, { content: 'false' }],
  [{ path: ['a.js'] }, { path: 'a.js' }],
  [{ commands: 'npm install' }, { commands: ['npm install'] }],
  [{ commands: '[ -f a ]' }, { commands: ['[ -f a ]'] }],
  [{ commands: '["a", "b"]' }, { commands: ['a', 'b'] }],
  [{ commands: '[]' }, { commands: [] }],
  [{ severity: 'High' }, { severity: 'high' }],
  [{ commands: '', count: '', all: null, severity: '', content: '' }, { content: '' }],
  [
    { path: 'a.json', content: { a: 1 } },
    { path: 'a.json', content: '{\n  "a": 1\n}\n' },
  ],
])('%j is read as %j', async (given, meant) => expect(await received(given)).toEqual(meant))

test.each([
  { all: 'maybe' },
  { count: 'ten' },
  { path: ['a.js', 'b.js'] },
  { commands: '["a", "b' },
  { path: 'a.js', content: { a: 1 } },
])('%j has no plain meaning', (given) => expect(received(given)).rejects.toThrow(/Wrong arguments/))
