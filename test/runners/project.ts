import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { onTestFinished, type TestContext, vi } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import type { CheckResult, CheckSettings } from '../../src-main/core/check.ts'
import type { CheckOptions } from '../../src-main/core/ports.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'

export const signal = new AbortController().signal

export const works = (command: string) => spawnSync(command, { shell: true }).status === 0

/** Skips the test where `probe` fails, except under CI. */
export function needs({ skip }: Pick<TestContext, 'skip'>, tool: string, probe: string): void {
  if (works(probe)) return
  if (process.env.CI) throw new Error(`${tool} is not installed, and CI skips no test.`)
  skip(`${tool} is not installed`)
}

/** The user's own cache saves compiling the standard library on every run of this suite. */
export function warmGo() {
  const cache = execFileSync('go', ['env', 'GOCACHE']).toString().trim()
  mkdirSync(cache, { recursive: true })
  return { env: { GOCACHE: cache }, writable: [cache] }
}

export const scripts = (all: object, more = {}) => ({
  'package.json': JSON.stringify({ scripts: all, ...more }),
})

export function setVariable(name: string, value: string | undefined) {
  vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** Installs packages by linking to Countersign's own copies. */
export function linkPackages(root: string, names: string[]) {
  // These copies need the Node that Countersign runs on, and the user's may be older.
  if (names.length > 0) setVariable('PATH', dirname(process.execPath) + delimiter + process.env.PATH)
  for (const name of names) {
    const folder = appFile(`node_modules/${name}`)
    const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    mkdirSync(join(root, 'node_modules/.bin'), { recursive: true })
    symlinkSync(folder, join(root, 'node_modules', name))
    symlinkSync(join('..', name, bin[name] ?? bin), join(root, 'node_modules/.bin', name))
  }
}

interface Setup extends Partial<CheckSettings> {
  test?: string
  tools?: string[]
  prepare?: (root: string) => void
}

/** A project with a real workspace and runner. Every path has a space and an accent in it. */
export async function openProject(
  files: Record<string, string>,
  { test, tools = [], prepare, ...edited }: Setup = {},
) {
  const folder = tempFolder()
  const root = join(folder, 'mon café')
  const home = join(folder, 'données privées')
  mkdirSync(root)
  writeFiles(root, files)
  linkPackages(root, tools)
  prepare?.(root)
  const settings = { ...(await detectChecks(root)), ...(test && { commands: { test } }), ...edited }
  const workspace = await acquireWorkspace(home, root, signal)
  onTestFinished(() => workspace.release())
  const runner = await createCheckRunner({ root, home, settings })
  return {
    root,
    home,
    workspace,
    runner,
    run: (options: Partial<CheckOptions> = {}) => runner.run('test', workspace, { signal, ...options }),
    edit: (path: string, text: string) => workspace.write(path, bytesOf(text)),
  }
}

/** One run of the tests of a new project. */
export async function runProject(
  files: Record<string, string>,
  setup?: Setup,
  options?: Partial<CheckOptions>,
) {
  return (await openProject(files, setup)).run(options)
}

export const statuses = ({ tests }: CheckResult) =>
  Object.fromEntries(tests.map(({ id, status }) => [id, status]))

export const changed = (...changedFiles: string[]) => ({ only: { testFiles: [], changedFiles } })

export const nodeTest = (body: string) =>
  `const { test, describe, before } = require('node:test')\nconst assert = require('node:assert')\n${body}\n`
