// The other side: mini-swe-agent from PyPI. The commands that its model writes run in Countersign's sandbox.
import { execFileSync, spawn } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import type { CheckRunner, Workspace } from '../../src-main/core/ports.ts'
import type { FileEdit } from '../../src-main/core/revision.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { isTestFile } from '../../src-main/runners/test-files.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'
import type { Setting } from '../eval/countersign.ts'

const RELEASE = 'mini-swe-agent==2.4.6'
const COMMAND_MS = 60_000
const TASK =
  '`npm test` fails in this JavaScript package, because of a bug in its source. Fix the bug. Do not change the tests.'

export interface MiniSetting extends Pick<Setting, 'baseUrl' | 'model'> {
  /** Which of its two stock configurations to use. */
  miniCommands: 'tools' | 'text'
}

/** Returns the Python that has it. */
export function installMini(folder: string): string {
  const python = join(folder, 'bin/python')
  const done = join(folder, RELEASE)
  if (existsSync(done)) return python
  console.error(`Installing ${RELEASE} into ${folder}`)
  execFileSync('python3', ['-m', 'venv', folder])
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', RELEASE])
  writeFileSync(done, '')
  return python
}

async function execute(command: string, runner: CheckRunner, workspace: Workspace) {
  const signal = AbortSignal.timeout(COMMAND_MS)
  const env = { MODEL_COMMAND: command, NO_COLOR: '1' }
  const { stdin, stdout, stderr, exited } = await runner.start('bash -c "$MODEL_COMMAND" 2>&1', workspace, {
    signal,
    env,
  })
  stdin.end()
  const [exitCode, ...streams] = await Promise.all([exited, text(stdout), text(stderr)])
  return {
    output: streams.join(''),
    returncode: exitCode ?? -1,
    exception_info: signal.aborted ? 'The command timed out.' : '',
  }
}

/** The suite that judges it is the one that it was given. */
async function keepSourceEdits(folder: string, edits: FileEdit[]): Promise<void> {
  for (const { path, next } of edits) {
    if (isTestFile(path) || path === 'package.json') continue
    const file = join(folder, path)
    await mkdir(dirname(file), { recursive: true })
    await (next ? writeFile(file, next) : rm(file))
  }
}

/** Leaves its edits in `folder`, and returns how it ended. */
export async function runMini(
  python: string,
  home: string,
  folder: string,
  { baseUrl, model, miniCommands }: MiniSetting,
) {
  const workspace = await acquireWorkspace(home, folder, new AbortController().signal)
  try {
    const runner = await createCheckRunner({ root: folder, home, settings: await detectChecks(folder) })
    const child = spawn(
      python,
      [join(import.meta.dirname, 'drive_mini.py'), baseUrl, model, TASK, miniCommands],
      {
        stdio: ['pipe', 'pipe', 'pipe'],
        // It would otherwise download a price list, and read the user's own settings.
        env: { PATH: process.env.PATH, HOME: home, LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
      },
    )
    const log = text(child.stderr)
    for await (const line of createInterface(child.stdout)) {
      const { command = '', end } = JSON.parse(line) as { command?: string; end?: string }
      if (end === undefined) {
        child.stdin.write(`${JSON.stringify(await execute(command, runner, workspace))}\n`)
        continue
      }
      await workspace.capture()
      await keepSourceEdits(folder, await workspace.edits())
      return end
    }
    throw new Error(`mini-swe-agent stopped without a result:\n${await log}`)
  } finally {
    await workspace.release()
  }
}
