// Waits for a second process like itself, then logs the start and the end of one turn.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'

const [root = '', home = '', shared = '', way = ''] = process.argv.slice(2)
const { signal } = new AbortController()
const test = 'echo in >>"$LOG"; sleep 0.5; echo out >>"$LOG"'
const settings = { ...(await detectChecks(root)), commands: { test }, serial: true }
const runner = await createCheckRunner({ root, home, settings })
const workspace = await acquireWorkspace(home, root, signal)
const options = { signal, writable: [shared], env: { LOG: join(shared, 'log') } }

writeFileSync(join(shared, way), '')
while (readdirSync(shared).length < 2) await sleep(10)
if (way === 'check') await runner.run('test', workspace, options)
else await runner.inTurn(signal, async () => (await runner.start(test, workspace, options)).exited)
await workspace.release()
