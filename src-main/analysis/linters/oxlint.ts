import { execFile } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { oxlintRules } from '../rules/oxlint-rules.ts'
import { oxlintGlobals } from './globals.ts'

export interface Diagnostic {
  message: string
  /** Such as `eslint(no-undef)`. A syntax error has none. */
  code?: string
  help?: string
  filename: string
  /** In bytes. */
  labels: { label?: string; span: { offset: number; length: number } }[]
}

const MAX_ARGUMENTS_LENGTH = process.platform === 'win32' ? 28_000 : 400_000

const config = {
  plugins: ['eslint', 'oxc', 'unicorn', 'promise', 'node', 'react', 'jsx-a11y'],
  categories: { correctness: 'off' },
  ...oxlintGlobals,
  rules: Object.fromEntries(
    Object.entries(oxlintRules).map(([name, { options }]) => [name, options ? ['warn', options] : 'warn']),
  ),
}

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

function run(args: string[], cwd: string): Promise<Diagnostic[]> {
  const program = join(dirname(createRequire(import.meta.url).resolve('oxlint/package.json')), 'dist/cli.js')
  const options = {
    cwd,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    maxBuffer: Infinity,
    windowsHide: true,
  }
  return new Promise((done, fail) => {
    // Its exit code only says whether it found something.
    execFile(process.execPath, [program, ...args], options, (error, stdout, stderr) => {
      try {
        done((JSON.parse(stdout) as { diagnostics: Diagnostic[] }).diagnostics)
      } catch {
        fail(
          new Error(`oxlint failed: ${(stderr || stdout).slice(0, 500) || (error?.signal ?? error?.code)}`),
        )
      }
    })
  })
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
  const diagnostics: Diagnostic[][] = []
  for (const batch of batches(paths)) diagnostics.push(await run([...options, ...batch], root))
  return Map.groupBy(diagnostics.flat(), ({ filename }) => resolve(root, filename))
}
