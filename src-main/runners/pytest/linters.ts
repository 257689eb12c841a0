import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { Linter, LinterSearch } from '../adapter.ts'
import { isOnPath } from '../files.ts'
import { anyExists, callsOf, targetsOf } from '../linters/usage.ts'
import { outsideVenv } from './environments.ts'
import { findVenv, pythonProgram, venvPrograms } from './python.ts'

const textOf = async (folder: string, names: string[]) =>
  (await Promise.all(names.map((name) => readText(join(folder, name))))).join('\n')

/** How to call the tool, or null if it is not installed. Only the environment at the project's top is on PATH. */
async function installed(name: string, { folder, root }: LinterSearch): Promise<string | null> {
  const isIn = (programs: string) => anyExists(programs, [name, `${name}.exe`])
  const own = folder === root ? null : await findVenv(folder)
  if (own && (await isIn(join(folder, own, venvPrograms)))) return join(own, venvPrograms, name)
  const inside = await findVenv(root)
  const top = inside ? join(root, inside) : await outsideVenv(root)
  const isThere =
    (top && (await isIn(join(top, venvPrograms)))) || (await isIn(join(root, 'node_modules/.bin')))
  return isThere || (await isOnPath(name)) ? name : null
}

async function ruff(search: LinterSearch, manifest: string): Promise<string | null> {
  const { folder, usage } = search
  const isCalled = /\bruff(-check|-action| check| \.|\s*$)/m.test(usage)
  const ownFile = await anyExists(folder, ['ruff.toml', '.ruff.toml'])
  const settings = (await textOf(folder, ['ruff.toml', '.ruff.toml'])) + manifest
  const onlyFormats = /\bruff[ -]format\b/.test(usage) && !/\blint[.\]]|select *=/.test(settings)
  if (!isCalled && (onlyFormats || !(ownFile || /^\[tool\.ruff[.\]]/m.test(manifest)))) return null
  const program = await installed('ruff', search)
  const flags = 'check --no-fix --no-fix-only --no-cache --output-format concise'
  return program && [program, flags, ...(await targetsOf('ruff check', usage, folder))].join(' ')
}

/** Without a list of its own, a project means its packages, and not its tests, docs and scripts. */
async function packagesIn(folder: string): Promise<string[]> {
  if (await exists(join(folder, 'src'))) return ['src']
  const names = (await readdir(folder)).filter((name) => /^(?!(tests?|docs?|examples?)$)\w+$/.test(name))
  const found = await Promise.all(names.map((name) => exists(join(folder, name, '__init__.py'))))
  return found.includes(true) ? names.filter((_, index) => found[index]) : ['.']
}

async function mypy(search: LinterSearch, manifest: string): Promise<string | null> {
  const { folder, usage } = search
  const files = `${await textOf(folder, ['mypy.ini', '.mypy.ini', 'setup.cfg'])}\n${manifest}`
  const settings = /^\[+(?:tool\.)?mypy[.\]][^]*?(?=^\[|$(?![^]))/m.exec(files)?.[0]
  const calls = callsOf('mypy', usage)
  const program = (settings !== undefined || calls.length > 0) && (await installed('mypy', search))
  if (!program) return null
  const named = await targetsOf('mypy', usage, folder)
  const hasList = /^(files|packages|modules) *=/m.test(settings ?? '')
  const words = [
    program,
    // Its cache goes by a file's size and second, which two quick edits may share.
    `--no-pretty --cache-dir ${process.platform === 'win32' ? 'nul' : '/dev/null'}`,
    // One that is installed apart from the project would not see its dependencies.
    ...(program === 'mypy' ? [`--python-executable ${pythonProgram}`] : []),
    ...new Set(calls.flat().filter((word) => /^--(strict|ignore-missing-imports)$/.test(word))),
    ...(hasList ? [] : named.length > 0 ? named : await packagesIn(folder)),
  ]
  return words.join(' ')
}

async function pyright(search: LinterSearch, manifest: string): Promise<string | null> {
  const { folder, usage } = search
  const isUsed =
    /^\[tool\.pyright[.\]]/m.test(manifest) ||
    (await exists(join(folder, 'pyrightconfig.json'))) ||
    callsOf('pyright', usage).length > 0
  const program = isUsed ? await installed('pyright', search) : null
  return program && [program, ...(await targetsOf('pyright', usage, folder))].join(' ')
}

export async function pythonLinters(search: LinterSearch): Promise<Linter[]> {
  const names = await readdir(search.folder).catch(() => [])
  const marksPython =
    /\.py$|^(pyproject\.toml|setup\.cfg|requirements.*\.txt|\.?ruff\.toml|\.?mypy\.ini|pyrightconfig\.json)$/
  if (!names.some((name) => marksPython.test(name))) return []
  const manifest = await textOf(search.folder, ['pyproject.toml'])
  const calls = (tools: RegExp) => tools.test(search.called)
  const lint = !calls(/\bruff (check|\.)/) && (await ruff(search, manifest))
  // Two type checkers would mostly say the same.
  const types =
    !calls(/\b(mypy|pyright)\b/) && ((await mypy(search, manifest)) ?? (await pyright(search, manifest)))
  return [
    ...(lint ? [{ kind: 'lint' as const, command: lint }] : []),
    ...(types ? [{ kind: 'typecheck' as const, command: types }] : []),
  ]
}
