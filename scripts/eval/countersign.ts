// The product's side, driven through its command line as a user would drive it.
import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { AuditEvent } from '../../src-main/core/audit/audit-event.ts'
import type { Run } from '../../src-main/core/run.ts'
import type { Endpoint } from '../../src-main/fixers/agent/api.ts'
import { MALFORMED } from '../../src-main/fixers/agent/tools/tool.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import type { Calls } from './score.ts'

export interface Setting {
  baseUrl: string
  model: string
  /** The agent's time for one case. */
  seconds: number
}

export const endpointOf = ({ baseUrl, model }: Setting): Endpoint => ({
  provider: 'custom',
  baseUrl,
  model,
  apiKey: process.env.COUNTERSIGN_API_KEY ?? null,
  escalationModel: null,
  contextTokens: null,
  price: null,
})

/** In a review's progress: the suite passed with a change, and that change was then proposed. */
const allGreen = /, 0 failed \(with the change.*\n[^]*Proposed .*: proven/

/** Time for the run to withdraw a change that the last one has outdone. */
const SETTLE_MS = 2000

/** Resolves to stdout whatever the exit code, since a run that failed still prints itself. */
function countersign(home: string, args: string[]): Promise<string> {
  const options = { env: { ...process.env, COUNTERSIGN_HOME: home }, maxBuffer: 2 ** 28 }
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      [appFile('src-main/clients/cli/main.ts'), ...args, '--json'],
      options,
      (error, stdout) => (error && !stdout ? reject(error) : resolve(stdout)),
    )
    // Once the bug is fixed, a review goes on to read every other file, which is not what is measured here.
    // On Windows a signal would end it without its output, so there it runs to its end.
    let timeline = ''
    let stopping: NodeJS.Timeout | undefined
    child.stderr?.on('data', (text: string) => {
      timeline += text
      if (process.platform !== 'win32' && allGreen.test(timeline))
        stopping ??= setTimeout(() => child.kill('SIGINT'), SETTLE_MS)
    })
  })
}

async function runOf(home: string, args: string[], { baseUrl, model, seconds }: Setting): Promise<Run> {
  const printed = await countersign(home, [
    ...args,
    '--base-url',
    baseUrl,
    '--model',
    model,
    '--time-limit',
    `${seconds}`,
  ])
  const run = JSON.parse(printed) as Partial<Run>
  if (!run.id) throw new Error(`countersign ${args[0]} printed no run: ${printed}`)
  return run as Run
}

export const review = (home: string, folder: string, setting: Setting) =>
  runOf(home, ['review', folder, '--no-repair'], setting)

export const plan = (home: string, folder: string, request: string, file: string, setting: Setting) =>
  runOf(home, ['task', request, folder, '--file', file, '--plan-only'], setting)

export async function applyAll(home: string, { changes }: Run): Promise<void> {
  const sound = changes.filter(
    ({ proof, status }) => proof !== 'failing' && ['pending', 'approved'].includes(status),
  )
  for (const { id, decision } of sound) {
    for (const actor of ['lead', 'admin'].slice(0, decision.approvalsNeeded)) {
      await countersign(home, ['approve', id, '--as', actor])
    }
    const { error } = JSON.parse(await countersign(home, ['apply', id])) as { error?: { message: string } }
    if (error) console.error(`A change could not be applied: ${error.message}`)
  }
}

export async function toolCalls(home: string): Promise<Calls> {
  const out = join(home, 'audit.jsonl')
  await countersign(home, ['audit', 'export', '--format', 'jsonl', '--out', out])
  const events = (await readFile(out, 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Partial<AuditEvent>)
  const calls = events.filter(({ action }) => action === 'tool.called')
  return { made: calls.length, wellFormed: calls.filter(({ data }) => data?.detail !== MALFORMED).length }
}
