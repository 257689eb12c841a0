import { execFile } from 'node:child_process'
import { glob } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { exists, pathInside, readText } from '../../platform/files.ts'
import { type Environment, userPath } from '../../sandbox/environment.ts'
import { outsideVenv } from './environments.ts'

const projectFiles = [
  'pyproject.toml',
  'setup.cfg',
  'setup.py',
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
  'Pipfile',
]

/** The text of each file in which the project may declare Python dependencies, by its name. */
export async function readPythonProject(root: string): Promise<Map<string, string>> {
  const found = projectFiles.map(async (file) => {
    const text = await readText(join(root, file))
    return text === null ? [] : [[file, text] as const]
  })
  return new Map((await Promise.all(found)).flat())
}

export const pythonProgram = process.platform === 'win32' ? 'python' : 'python3'

export const venvPrograms = process.platform === 'win32' ? 'Scripts' : 'bin'

/** The project's virtual environment, relative to it. */
export async function findVenv(root: string): Promise<string | null> {
  for (const name of ['.venv', 'venv', 'env']) if (await exists(join(root, name, 'pyvenv.cfg'))) return name
  return null
}

/** pipx and Homebrew install pytest apart from Python. Run by name, it must be told to import from the project. */
export async function pytestCommandFor(root: string): Promise<string> {
  if (process.platform === 'win32') return 'python -m pytest'
  const folders = (await userPath()).split(delimiter)
  const firstWith = async (program: string) =>
    folders[(await Promise.all(folders.map((folder) => exists(join(folder, program))))).indexOf(true)]
  const [python, pytest] = await Promise.all([firstWith('python3'), firstWith('pytest')])
  const inVenv =
    (await findVenv(root)) ||
    (await outsideVenv(root)) ||
    (python && (await exists(join(python, '..', 'pyvenv.cfg'))))
  const besidePython = python && (await exists(join(python, 'pytest')))
  return !pytest || inVenv || besidePython ? 'python3 -m pytest' : 'PYTHONPATH=".:$PYTHONPATH" pytest'
}

/**
 * `src`, if it holds the package that the project is named for. Python does not look there, so the tests would
 * otherwise run a copy that was installed, which no change reaches.
 */
export async function sourceFolders(root: string): Promise<string[]> {
  const manifests = [...(await readPythonProject(root)).values()].join('\n')
  const modules = [...manifests.matchAll(/\bname\s*=\s*["']?(?:python-)?(\w[\w.-]*)/g)].map(([, name = '']) =>
    join(root, 'src', name.toLowerCase().replaceAll(/[.-]/g, '_')),
  )
  const found = await Promise.all(
    modules.flatMap((module) => [exists(`${module}.py`), exists(join(module, '__init__.py'))]),
  )
  return found.includes(true) ? ['src'] : []
}

/** `src`, if a package in it is installed in this environment, whatever the project is named. */
export async function installedSourceFolders(root: string, venv: string): Promise<string[]> {
  if (await exists(join(root, 'src', '__init__.py'))) return []
  for await (const file of glob('*/__init__.py', { cwd: join(root, 'src') })) {
    const copies = glob(`{lib/*,Lib}/site-packages/${dirname(file)}/__init__.py`, { cwd: venv })
    if ((await Array.fromAsync(copies)).length > 0) return ['src']
  }
  return []
}

// An editable install is either a folder on sys.path or a finder module that maps packages to folders.
const printImportRoots = `
import json, os, sys
finders = [module for name, module in sys.modules.items() if name.startswith('__editable__')]
mapped = [os.path.dirname(path) for finder in finders for path in getattr(finder, 'MAPPING', {}).values()]
print(json.dumps([os.path.realpath(path) for path in sys.path + mapped if path]))`

/** The folders of the project, relative to it, from which its Python imports editable installs. */
export async function editableFolders(root: string, env: Environment): Promise<string[]> {
  const printed = await promisify(execFile)(pythonProgram, ['-B', '-c', printImportRoots], {
    cwd: tmpdir(),
    env,
    timeout: 30_000,
  }).catch(() => null)
  const folders = JSON.parse(printed?.stdout.trim().split('\n').at(-1) ?? '[]') as string[]
  return folders
    .map((folder) => pathInside(root, folder))
    .filter((folder): folder is string => folder !== null && !folder.includes('site-packages'))
}
