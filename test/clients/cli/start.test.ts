// What a start loads, which unlike its time is the same on any machine.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { appFile } from '../../../src-main/platform/app-files.ts'
import { tempFolder } from '../../support/folders.ts'
import { runCommand } from '../../support/processes.ts'

const recorder = `
import { appendFileSync } from 'node:fs'
import { registerHooks } from 'node:module'
const note = (line) => appendFileSync(new URL('loaded', import.meta.url), line + '\\n')
registerHooks({ load: (url, context, next) => (note(url), next(url, context)) })
process.on('worker', () => note('a worker'))`

async function loadedBy(args: string[], input = '') {
  const folder = tempFolder({ 'recorder.mjs': recorder })
  const env = {
    COUNTERSIGN_HOME: join(folder, 'home'),
    NODE_OPTIONS: `--import=${pathToFileURL(join(folder, 'recorder.mjs')).href}`,
  }
  // From source, where each module is a file of its own.
  const program = appFile('src-main/clients/cli/main.ts')
  const { code, stdout } = await runCommand(args, env, { program, cwd: folder, input })
  expect(code).toBe(0)
  const loaded = readFileSync(join(folder, 'loaded'), 'utf8').split('\n')
  const named = (pattern: RegExp) => [...new Set(loaded.flatMap((url) => pattern.exec(url)?.[1] ?? []))]
  return {
    stdout,
    loaded,
    packages: named(/.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/)
      .filter((name) => name in manifest.dependencies)
      .toSorted(),
    folders: named(/\/src-main\/([^/]+)/),
  }
}

test('list loads the store and its two use cases, and starts no worker', async () => {
  const { stdout, loaded, packages, folders } = await loadedBy(['list'])
  expect(stdout).toContain('No changes in')
  expect(packages.join(' ')).toBe(
    'better-sqlite3 birpc canonicalize commander diff env-paths kysely p-limit zod',
  )
  const heavy = /^(analysis|fixers|languages|proof|reports|runners|sandbox|workspace)$/
  expect(folders).toContain('store')
  expect(folders.filter((folder) => heavy.test(folder))).toEqual([])
  expect(loaded.filter((url) => /gate\/(submit|vote|lease)\.ts|^a worker$/.test(url))).toEqual([])
})

test('the host starts without the service', async () => {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { protocolVersion: 1 } })
  const { packages, folders } = await loadedBy(['host'], `Content-Length: ${body.length}\r\n\r\n${body}`)
  expect(packages.join(' ')).toBe('commander diff env-paths vscode-jsonrpc')
  expect(folders.filter((folder) => /^(host|store|gate)$/.test(folder))).toEqual([])
})
