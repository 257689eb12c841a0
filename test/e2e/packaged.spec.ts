import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { debuggingFlag, inWindowOf, reviewDemo, run } from './attach.ts'
import { commandLine, removeFolder, scratchFolder } from './launch.ts'

test.skip(process.platform !== 'linux', 'It starts the Linux build.')

// Outside the checkout, where a module that was left out of the package can't be found by accident.
const scratch = scratchFolder()
const folder = join(scratch, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
const program = join(folder, 'countersign')
const { args, env } = commandLine(join(scratch, 'home'))

test.describe.configure({ mode: 'serial' })
test.beforeAll(() => run(process.execPath, ['scripts/dist.ts', `--config.directories.output=${scratch}`]))
test.afterAll(() => removeFolder(scratch))

test('the packaged app reviews the demo, and its fuses ignore a debugger and NODE_OPTIONS', async () => {
  const app = spawn(program, [...args.slice(1), debuggingFlag, '--inspect-brk=0'], {
    env: { ...env, NODE_OPTIONS: '--require=./no-such-file.js' },
  })
  await inWindowOf(app, reviewDemo)
})

test('its archive holds what a report and a bundle are made from', async () => {
  const cli = ['--eval', `import(${JSON.stringify(join(folder, 'resources/app.asar/out/main/cli.js'))})`]
  for (const [format, start] of Object.entries({ pdf: '%PDF', bundle: 'PK' })) {
    const out = join(scratch, format)
    await run(program, [...cli, 'audit', 'export', '--format', format, '--out', out], {
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    })
    expect(readFileSync(out, 'latin1').slice(0, start.length)).toBe(start)
  }
})
