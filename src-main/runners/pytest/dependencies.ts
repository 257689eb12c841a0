import { join } from 'node:path'
import { exists } from '../../platform/files.ts'
import type { Failure } from '../adapter.ts'
import { captures } from '../text.ts'
import { findVenv, pythonProgram, readPythonProject, venvPrograms } from './python.ts'

export async function installCommand(root: string): Promise<string | null> {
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

/** Distributions whose module has another name, beyond a `py` or `python-` in front. */
const distributions = new Map([
  ['PIL', 'pillow'],
  ['bs4', 'beautifulsoup4'],
  ['sklearn', 'scikit-learn'],
  ['cv2', 'opencv-python'],
  ['attr', 'attrs'],
])

export async function missingModules({ text }: Failure, root: string): Promise<string[]> {
  const names = captures(text, /No module named '?(\w+)(?:'|$)/gm)
  if (names.length === 0) return []
  const declared = [...(await readPythonProject(root)).values()].join('\n')
  const requirement = (name: string) =>
    new RegExp(
      `(^\\s*|["'])(py|python[-_])?${(distributions.get(name) ?? name).replaceAll('_', '[-_.]')}(-binary)?\\s*($|["'<>=~!;[@])`,
      'im',
    )
  return names.filter((name) => name === 'pytest' || requirement(name).test(declared))
}
