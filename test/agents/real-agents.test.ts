import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { needs } from '../runners/project.ts'
import { readTree } from '../support/folders.ts'
import { breakWhole, fixAdd } from '../support/maths-project.ts'
import { call, type ChatRequest, type Reply, startModelServer, toolsOf } from '../support/model-server.ts'
import { programPath } from '../support/processes.ts'
import { repository } from '../support/service.ts'
import { sums, sumsWith } from './fake.ts'
import { isolated, openAiVariables, openCodeSettings, openCodeVariables, qwenSettings } from './real.ts'

/** Breaks a test at first, mends it once the proof comes back, and heeds a reply only in that same conversation. */
function model(request: ChatRequest): Reply {
  const tools = toolsOf(request)
  if (tools.length === 0) return 'A title'
  const all = JSON.stringify(request.messages)
  const path = `${/\/[\w/.-]*\/copy\/[\w-]+/.exec(all)?.[0]}/maths.js`
  const sentBack = /fail now.*truncates/.test(all)
  const replied = sentBack && all.includes('Reword the comment')
  const content = sumsWith(
    fixAdd,
    ...(replied ? [['Of any', 'Of every'] as [string, string]] : sentBack ? [] : [breakWhole]),
  )
  const [read, write, key] = tools.includes('write_file')
    ? ['read_file', 'write_file', 'file_path']
    : ['read', 'write', 'filePath']
  const step =
    request.messages.filter(({ role }) => role === 'tool').length - 2 * (Number(sentBack) + Number(replied))
  return [call(read, { [key]: path }), call(write, { [key]: path, content })][step] ?? 'It adds now.'
}

test.for([
  ['opencode', 'OpenCode'],
  ['qwen', 'Qwen Code'],
])(
  '%s does a task, mends what its proof shows, and continues its session',
  { timeout: 300_000 },
  async ([id, name], context) => {
    needs(context, name, `command -v ${id}`)
    const server = await startModelServer(model)
    onTestFinished(() => server.close())
    const settings = { ...qwenSettings, ...openCodeSettings(server.baseUrl) }
    const env = { ...(await isolated(settings)), ...openCodeVariables, ...openAiVariables(server.baseUrl) }
    const cwd = repository(sums)
    async function countersign(...args: string[]) {
      const { stdout, stderr } = await promisify(execFile)(
        process.execPath,
        [programPath(), ...args, '--allow', '--json'],
        { cwd, env, signal: context.signal },
      )
      return { run: JSON.parse(stdout), stderr }
    }

    const { run, stderr } = await countersign(
      'task',
      'Make add add',
      '--agent',
      id,
      '--test-command',
      'node --test',
    )
    expect(run).toMatchObject({
      end: 'done',
      attempts: [{ agent: name, rounds: 1 }],
      changes: [
        { proof: 'proven', author: { engine: 'agent', name }, files: [{ path: 'maths.js', added: 1 }] },
      ],
    })
    expect(stderr).toContain(`${name} talks to its own provider`)
    expect(stderr).toContain(`${name}: It adds now.`)

    const replied = await countersign('reply', run.changes[0].id, 'Reword the comment')
    expect(replied.run.changes).toMatchObject([{ revision: 2, proof: 'proven', files: [{ added: 2 }] }])
    expect(readTree(cwd)['maths.js']).toBe(sums['maths.js'])
    expect(readTree(env.HOME)).toEqual(settings)
  },
)
