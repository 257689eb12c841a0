import { glob, realpath } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { Dependencies } from '../adapter.ts'
import { quoted } from '../shell.ts'
import { sections } from '../text.ts'
import { installerOf } from './dependencies.ts'
import { findVenv, pythonProgram, venvPrograms } from './python.ts'

const LISTS =
  '{requirements*.txt,*-requirements.txt,requirements/*.txt,constraints*.txt,Pipfile,Pipfile.lock,{uv,poetry,pdm}.lock}'

const tables = sections(
  /^\[(project\.optional-dependencies|dependency-groups|tool\.uv\.sources|tool\.poetry\..*dependencies|options\.extras_require)\]/,
)

/** A setting's first line, and the indented ones that go on with it. */
const settings =
  /^([ \t]*)(dependencies|dev-dependencies|install_requires|extras_require|tests_require)\s*=.*(\r?\n(\1[ \t]+.*|\1["'#].*)?(?=\r?\n|$))*/gm

const readAll = (folder: string, names: string[]) =>
  Promise.all(names.map(async (name) => (await readText(join(folder, name))) ?? ''))

const listsIn = async (folder: string) =>
  readAll(folder, (await Array.fromAsync(glob(LISTS, { cwd: folder }))).sort())

async function declared(folder: string): Promise<string> {
  const [lists, manifests] = await Promise.all([
    listsIn(folder),
    readAll(folder, ['pyproject.toml', 'setup.cfg', 'setup.py']),
  ])
  return (
    [...lists, ...manifests.flatMap((text) => [tables(text), ...(text.match(settings) ?? [])])]
      .join('\n')
      // Comments, and the version that a lock gives the project itself.
      .replace(/(^|\s)#.*|^version = .*\r?\n(?=source = \{ (editable|virtual) = )/gm, '')
      .replace(/\s+/g, ' ')
  )
}

const venvOf = async (folder: string) => join(folder, (await findVenv(folder)) ?? '.venv')

const release = (name = '', version = '') => `${name.toLowerCase().replace(/[-_.]+/g, '_')}-${version}`

/** Only a lock, or a list that pins every package, can tell: the environment must hold nothing else. */
async function isInstalled(folder: string, installedIn: string): Promise<boolean> {
  const pins = (await listsIn(folder))
    .join('\n')
    .matchAll(/^(?:name = ")?([\w.-]+)(?:"\r?\nversion = "|(?:\[.*\])?==)([\w.+!]+)/gm)
  const pinned = new Set(pins.map(([, name, version]) => release(name, version)))
  const venv = await venvOf(installedIn)
  let matched = false
  for await (const record of glob('{lib/*,Lib}/site-packages/*.dist-info', { cwd: venv })) {
    const [name, version] = basename(record, '.dist-info').split('-')
    const isEditable = /"editable":\s*true/.test(
      (await readText(join(venv, record, 'direct_url.json'))) ?? '',
    )
    if (pinned.has(release(name, version))) matched = true
    else if (!isEditable && !/^(pip|setuptools|wheel)$/.test(name ?? '')) return false
  }
  return matched
}

export const pythonDependencies: Dependencies = {
  files:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|[\w-]*(requirements|constraints)[\w-]*(\/[^/]+)?\.txt)$/,
  registry: {
    variables: /^(PIP|UV|POETRY)_/,
    settings: [
      '.pip',
      '.config/pip',
      '.config/uv',
      '.config/pypoetry',
      '.netrc',
      'Library/Application Support/pip',
    ],
    env: (cache) => ({
      PIP_CACHE_DIR: join(cache, 'pip'),
      UV_CACHE_DIR: join(cache, 'uv'),
      POETRY_CACHE_DIR: join(cache, 'poetry'),
      UV_LINK_MODE: 'copy',
    }),
  },
  inProject: {
    declared,
    isInstalled,
    paths: async (folder) => [await venvOf(folder)],
    async create(folder) {
      const venv = await venvOf(folder)
      // The Python that the user's own environment was made with.
      const python = await realpath(join(venv, venvPrograms, 'python')).catch(() => null)
      const program = python && !python.startsWith(folder) ? quoted(python) : pythonProgram
      const isUv = (await installerOf(folder)) === 'uv'
      return {
        command: isUv ? null : `${program} -m venv ${quoted(venv)}`,
        env: { VIRTUAL_ENV: venv, UV_PROJECT_ENVIRONMENT: venv },
      }
    },
  },
}
