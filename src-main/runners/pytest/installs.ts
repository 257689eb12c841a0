import { glob, realpath } from 'node:fs/promises'
import { join } from 'node:path'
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

async function declared(folder: string): Promise<string> {
  const read = async (name: string) => (await readText(join(folder, name))) ?? ''
  const lists = await Promise.all((await Array.fromAsync(glob(LISTS, { cwd: folder }))).sort().map(read))
  const manifests = await Promise.all(['pyproject.toml', 'setup.cfg', 'setup.py'].map(read))
  return (
    [...lists, ...manifests.flatMap((text) => [tables(text), ...(text.match(settings) ?? [])])]
      .join('\n')
      // Comments, and the version that a lock gives the project itself.
      .replace(/(^|\s)#.*|^version = .*\r?\n(?=source = \{ (editable|virtual) = )/gm, '')
      .replace(/\s+/g, ' ')
  )
}

const venvOf = async (folder: string) => join(folder, (await findVenv(folder)) ?? '.venv')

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
