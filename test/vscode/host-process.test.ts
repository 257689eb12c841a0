import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startHost } from '../../src-vscode/host/process.ts'
import { tempFolder } from '../support/folders.ts'

const start = (program: string) => startHost(program, '9.9.9', { onNotice() {}, onLog() {} })

function programThat(script: string) {
  const program = join(tempFolder({ countersign: `#!${process.execPath}\n${script}` }), 'countersign')
  chmodSync(program, 0o755)
  return program
}

/** It answers the first request in this way, and dies at the second. */
const answering = (answer: object) =>
  programThat(`
    process.stdin.on('data', (data) => {
      if (String(data).includes('"status"')) process.kill(process.pid, 'SIGKILL')
      if (!String(data).includes('"initialize"')) return
      const body = JSON.stringify({ jsonrpc: '2.0', id: 0, ...${JSON.stringify(answer)} })
      process.stdout.write('Content-Length: ' + body.length + '\\r\\n\\r\\n' + body)
    })`)

test.each([
  ['is not installed', () => join(tempFolder(), 'countersign'), 'missing', /was not found\. Install/],
  [
    'may not be run',
    () => join(tempFolder({ plain: '' }), 'plain'),
    'missing',
    /could not be run \(EACCES\)/,
  ],
  [
    'has no host command',
    () => programThat('console.error("There is no folder host"); process.exit(2)'),
    'mismatch',
    /exit code 2\)\. It said: There is no folder host\. .*update it/,
  ],
  [
    'refuses our version',
    () =>
      answering({
        error: { code: -32600, message: 'Update the extension.', data: { kind: 'version_mismatch' } },
      }),
    'mismatch',
    /^Update the extension\.$/,
  ],
  [
    'answers in another version',
    () => answering({ result: { protocolVersion: 2, version: '3.0.0' } }),
    'mismatch',
    /3\.0\.0 and this extension, 9\.9\.9.*Update/,
  ],
])('a program that %s gets a plain message', async (_, program, kind, message) => {
  const host = start(program())
  onTestFinished(host.stop)
  await expect(host.greeted).rejects.toMatchObject({ kind, message: expect.stringMatching(message) })
})

test('a host that dies fails the call under way, and later ones, with the one reason', async () => {
  const host = start(answering({ result: { protocolVersion: 1, version: '1.0.0' } }))
  await host.greeted
  const died = { kind: 'died', message: expect.stringContaining('SIGKILL') }
  await expect(host.call('status', {})).rejects.toMatchObject(died)
  await expect(host.call('status', {})).rejects.toMatchObject(died)
})
