import { join } from 'node:path'
import { exists, readText } from './files.ts'
import { declaredPackages, packageManager, readPackages } from './packages.ts'
import { findVenv, pythonProjectFiles, venvPrograms } from './python.ts'

async function pythonInstall(root: string): Promise<string | null> {
  const texts = await Promise.all(pythonProjectFiles.map((file) => readText(join(root, file))))
  const present = pythonProjectFiles.filter((_, index) => texts[index] !== null)
  if (present.length === 0) return null
  if (await exists(join(root, 'uv.lock'))) return 'uv sync'
  const wanted = present.filter((file) => file.startsWith('requirements')).map((file) => `-r ${file}`)
  if (present.includes('setup.py') || /^\[(project|build-system)\]/m.test(texts[0] ?? '')) {
    const extras = /^\[project\.optional-dependencies\][^]*?^(test|tests|testing|dev)\s*=/m.exec(
      texts[0] ?? '',
    )
    wanted.push(extras ? `-e ".[${extras[1]}]"` : '-e .')
  }
  const venv = await findVenv(root)
  const install = [join(venv ?? '.venv', venvPrograms, 'python'), '-m pip install', ...wanted, 'pytest'].join(
    ' ',
  )
  return venv ? install : `${process.platform === 'win32' ? 'python' : 'python3'} -m venv .venv && ${install}`
}

/** The command that installs the project's dependencies in its folder, or null when it declares none. */
export async function installCommand(root: string): Promise<string | null> {
  const packages = await readPackages(root)
  const [top] = packages
  const needsPackages = top && packages.flatMap(declaredPackages).length > 0
  const commands = [
    needsPackages && `${(await packageManager(top)).replace('-berry', '')} install`,
    (await exists(join(root, 'go.mod'))) && 'go mod download',
    (await exists(join(root, 'Cargo.toml'))) && 'cargo fetch',
    await pythonInstall(root),
  ]
  return commands.filter(Boolean).join(' && ') || null
}
