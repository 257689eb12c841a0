import { execFile, type ExecFileException } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { oxlintRules } from '../rules/oxlint-rules.ts'
import { doubtfulGlobals, environments } from './globals.ts'

export interface Diagnostic {
  message: string
  /** Such as `eslint(no-undef)`. A syntax error has none. */
  code?: string
  filename: string
  /** In bytes. */
  labels: { span: { offset: number; length: number } }[]
}

const MAX_ARGUMENTS_LENGTH = process.platform === 'win32' ? 28_000 : 400_000

const config = {
  plugins: ['eslint', 'oxc', 'unicorn', 'promise', 'node', 'react', 'jsx-a11y'],
  categories: { correctness: 'off' },
  env: environments,
  rules: {
    ...Object.fromEntries(
      Object.entries(oxlintRules).map(([name, { options }]) => [name, options ? ['warn', options] : 'warn']),
    ),
    'no-restricted-globals': ['warn', ...doubtfulGlobals],
  },
}

const crashOn = (filename: string): Diagnostic => ({
  message: 'The linter crashed on this file.',
  code: 'eslint(not-analysed)',
  filename,
  labels: [{ span: { offset: 0, length: 0 } }],
})

function* batches(paths: string[]): Generator<string[]> {
  let batch: string[] = []
  let length = 0
  for (const path of paths) {
    batch.push(path)
    length += path.length + 10
    if (length < MAX_ARGUMENTS_LENGTH) continue
    yield batch
    batch = []
    length = 0
  }
  if (batch.length > 0) yield batch
}

/** Resolves whatever the exit code, which mostly says whether it found something. */
function oxlint(args: string[], cwd: string) {
  const program = join(dirname(createRequire(import.meta.url).resolve('oxlint/package.json')), 'dist/cli.js')
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const options = { cwd, env, maxBuffer: Infinity, windowsHide: true }
  return new Promise<{ error: ExecFileException | null; stdout: string; stderr: string }>((done) =>
    execFile(process.execPath, [program, ...args], options, (error, stdout, stderr) =>
      done({ error, stdout, stderr }),
    ),
  )
}

export async function oxlintVersion(): Promise<string> {
  const { error, stdout } = await oxlint(['--version'], tmpdir())
  if (error) throw error
  return stdout.replace(/^\D*/, '').trim()
}

/** null if it crashed. */
async function diagnose(args: string[], cwd: string): Promise<Diagnostic[] | null> {
  const { error, stdout, stderr } = await oxlint(args, cwd)
  // Windows has no signals, and reports a crash as a status of 0xC0000000 or more.
  if (error?.signal || Number(error?.code) >= 0xc0_00_00_00) return null
  try {
    return (JSON.parse(stdout) as { diagnostics: Diagnostic[] }).diagnostics
  } catch {
    throw new Error(`oxlint failed: ${(stderr || stdout).slice(0, 500) || error?.code}`)
  }
}

/** Diagnostics by absolute path. Only our own configuration is loaded, from the folder `scratch`. */
export async function runOxlint(
  root: string,
  paths: string[],
  scratch: string,
): Promise<Map<string, Diagnostic[]>> {
  const configFile = join(scratch, 'oxlint.json')
  await writeFile(configFile, JSON.stringify(config))
  const options = [
    '--config',
    configFile,
    '--disable-nested-config',
    '--no-ignore',
    '--no-error-on-unmatched-pattern',
    '--format=json',
    '--',
  ]

  /** A crash, such as a stack overflow on deep nesting, is narrowed down to its file. */
  async function lint(batch: string[]): Promise<Diagnostic[]> {
    const found = await diagnose([...options, ...batch], root)
    if (found) return found
    if (batch.length === 1) return batch.map(crashOn)
    const half = batch.length >> 1
    return [...(await lint(batch.slice(0, half))), ...(await lint(batch.slice(half)))]
  }

  const diagnostics: Diagnostic[][] = []
  for (const batch of batches(paths)) diagnostics.push(await lint(batch))
  return Map.groupBy(diagnostics.flat(), ({ filename }) => resolve(root, filename))
}
