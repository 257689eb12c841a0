import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createMessageConnection } from 'vscode-jsonrpc/node'
import type { Requests } from '../../src-main/clients/editor/contract.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import { commitAll, fixture } from './fixtures.ts'
import { expectThat, inRounds, type Row, timeProgram } from './measure.ts'

const ROUNDS = 21
const CHANGES = 5
const program = appFile('bin/countersign.js')

function optionsIn(folder: string) {
  // Node's own variables, such as extra certificates, can double a bare start, which would flatter the ratio.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')))
  return { cwd: join(folder, 'shop'), env: { ...env, COUNTERSIGN_HOME: join(folder, 'home') } }
}
type Options = ReturnType<typeof optionsIn>

function reviewDemo(folder: string): void {
  const options = optionsIn(folder)
  cpSync(appFile('demo/buggy-app'), options.cwd, { recursive: true })
  commitAll(options.cwd)
  execFileSync(process.execPath, [program, 'review'], { ...options, stdio: 'ignore' })
}

async function timeList(options: Options): Promise<number> {
  const startedAt = performance.now()
  const child = spawn(process.execPath, [program, 'list'], {
    ...options,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const [table] = await Promise.all([text(child.stdout), once(child, 'close')])
  const ms = performance.now() - startedAt
  expectThat('the number of changes', table.trim().split('\n').length - 1, CHANGES)
  return ms
}

async function timeHost(options: Options) {
  const startedAt = performance.now()
  const child = spawn(process.execPath, [program, 'host'], { ...options, stdio: ['pipe', 'pipe', 'inherit'] })
  const closed = once(child, 'close')
  const host = createMessageConnection(child.stdout, child.stdin)
  host.onClose(() => host.dispose())
  host.listen()
  await host.sendRequest('initialize', { protocolVersion: 1 })
  const first = performance.now() - startedAt
  const { actor } = await host.sendRequest<Requests['status']['result']>('status', {})
  const status = performance.now() - startedAt
  child.stdin.end()
  await closed
  expectThat('the actor', actor?.id, 'admin')
  return { first, status }
}

export const start: Row = async function* () {
  const options = optionsIn(await fixture('reviewed-repository', reviewDemo))
  const round = async () => ({
    bare: await timeProgram(process.execPath, ['-e', '0'], options),
    list: await timeList(options),
    ...(await timeHost(options)),
  })
  // The first start after a build fills the compile cache.
  await round()
  const rounds = await inRounds(ROUNDS, round)
  const of = (figure: keyof (typeof rounds)[number]) => rounds.map((each) => each[figure])
  const common = { unit: 'ms', baseline: { name: '`node -e 0`', measured: of('bare') } } as const
  yield { ...common, work: '`countersign list`', measured: of('list'), target: 4 }
  yield { ...common, work: "the host's first answer", measured: of('first'), target: 4 }
  yield { ...common, work: "the host's first answer from the store", measured: of('status') }
}
