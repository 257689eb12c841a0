import { join } from 'node:path'
import { exists } from '../platform/files.ts'
import { declaredPackages, packageManager, programOf, readPackages } from './packages.ts'
import { findVenv, pythonProgram, readPythonProject, venvPrograms } from './python.ts'

async function pythonInstall(root: string): Promise<string | null> {
  const files = await readPythonProject(root)
  if (files.size === 0) return null
  if (await exists(join(root, 'uv.lock'))) return 'uv sync'
  const wanted = [...files.keys()]
    .filter((file) => file.startsWith('requirements'))
    .map((file) => `-r ${file}`)
  const pyproject = files.get('pyproject.toml') ?? ''
  if (files.has('setup.py') || /^\[(project|build-system)\]/m.test(pyproject)) {
    const extra = /^\[project\.optional-dependencies\][^]*?^(test|tests|testing|dev)\s*=/m.exec(
      pyproject,
    )?.[1]
    wanted.push(extra ? `-e ".[${extra}]"` : '-e .')
  }
  const venv = await findVenv(root)
  const python = join(venv ?? '.venv', venvPrograms, 'python')
  const install = [python, '-m pip install', ...wanted, 'pytest'].join(' ')
  return venv ? install : `${pythonProgram} -m venv .venv && ${install}`
}

/** The command that installs the project's dependencies in its folder, or null when it declares none. */
export async function installCommand(root: string): Promise<string | null> {
  const packages = await readPackages(root)
  const [top] = packages
  const needsPackages = top && packages.flatMap(declaredPackages).length > 0
  const commands = [
    needsPackages && `${programOf(await packageManager(top))} install`,
    (await exists(join(root, 'go.mod'))) && 'go mod download',
    (await exists(join(root, 'Cargo.toml'))) && 'cargo fetch',
    await pythonInstall(root),
  ]
  return commands.filter(Boolean).join(' && ') || null
}
