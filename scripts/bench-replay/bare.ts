// A project's commands, run as its developers run them.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'

const LIMIT_MS = 30 * 60_000
const OUTPUT_KEPT = 3000

export interface BareRun {
  passed: boolean
  seconds: number
  /** The end of it. */
  output: string
}

const usualCommands = {
  'go.mod': 'go test ./...',
  'Cargo.toml': 'cargo test',
  'pom.xml': 'mvn -B -q test',
  gradlew: './gradlew test',
  '.venv': '.venv/bin/python -m pytest -q',
  'package.json': 'npm test',
}

export const usualTestCommand = (folder: string): string | undefined =>
  Object.entries(usualCommands).find(([file]) => existsSync(join(folder, file)))?.[1]

/** The command stays in our process group, so that Ctrl-C and `nice` reach it. A hang is ended by process id. */
function killTree(pid: number): void {
  const children = spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.match(/\d+/g) ?? []
  spawnSync('kill', ['-KILL', String(pid)])
  for (const child of children) killTree(Number(child))
}

export async function runBare(command: string, cwd: string, limitMs = LIMIT_MS): Promise<BareRun> {
  const start = performance.now()
  const ownTools = ['node_modules/.bin', '.venv/bin', 'venv/bin'].map((folder) => join(cwd, folder))
  const PATH = [...ownTools, process.env.PATH].join(delimiter)
  // Go would otherwise answer from its cache of test results.
  const env = { ...process.env, PATH, CI: 'true', GOFLAGS: `${process.env.GOFLAGS ?? ''} -count=1` }
  const child = spawn(command, { cwd, env, shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
  let output = ''
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)))
  const timer = setTimeout(() => killTree(Number(child.pid)), limitMs)
  const [exitCode] = await once(child, 'close')
  clearTimeout(timer)
  const seconds = (performance.now() - start) / 1000
  return { passed: exitCode === 0, seconds, output: stripVTControlCharacters(output) }
}
