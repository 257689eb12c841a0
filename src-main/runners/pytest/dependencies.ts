import { join } from 'node:path'
import type { Failure } from '../adapter.ts'
import { isOnPath } from '../files.ts'
import { captures } from '../text.ts'
import { readToml } from '../toml.ts'
import { usesPoetry, uvProject } from './environments.ts'
import { findVenv, pythonProgram, readPythonProject, venvPrograms } from './python.ts'

/** The tool that the project is made for, if it is installed. */
export async function installerOf(root: string): Promise<'uv' | 'poetry' | 'pip'> {
  if ((await uvProject(root)) && (await isOnPath('uv'))) return 'uv'
  return (await usesPoetry(root)) && (await isOnPath('poetry')) ? 'poetry' : 'pip'
}

/** Of a table of extras or groups, the name of the one that is for tests. */
function forTests(table: Record<string, unknown> = {}): string | undefined {
  const names = Object.keys(table).filter((name) => /^[\w.-]+$/.test(name))
  const withPytest = names.filter((name) => /"pytest\b/.test(JSON.stringify(table[name])))
  const usual = ['test', 'tests', 'testing', 'dev'].filter((name) => names.includes(name))
  return usual.find((name) => withPytest.includes(name)) ?? withPytest[0] ?? usual[0]
}

export async function installCommand(root: string): Promise<string | null> {
  const files = await readPythonProject(root)
  if (files.size === 0) return null
  const [installer, toml] = await Promise.all([installerOf(root), readToml(join(root, 'pyproject.toml'))])
  const extra = forTests({
    ...toml.table('project', 'optional-dependencies'),
    ...toml.table('tool', 'poetry', 'extras'),
  })
  const groups = toml.table('dependency-groups')
  const flag = (name: string, value: string | undefined) => (value ? ` ${name} ${value}` : '')
  if (installer === 'uv') {
    const members = toml.table('tool', 'uv', 'workspace') ? ' --all-packages' : ''
    // Without `--inexact`, uv removes whatever else the user has installed.
    return `uv sync --inexact${members}${flag('--extra', extra)}${flag('--group', forTests(groups))}`
  }
  if (installer === 'poetry') {
    const group = forTests({ ...groups, ...toml.table('tool', 'poetry', 'group') })
    return `poetry install --no-interaction${flag('--extras', extra)}${flag('--with', group)}`
  }

  const wanted = [...files.keys()]
    .filter((file) => file.startsWith('requirements'))
    .map((file) => `-r ${file}`)
  if (files.has('setup.py') || toml.table('project') || toml.table('build-system'))
    wanted.push(extra ? `-e ".[${extra}]"` : '-e .')
  // Only the newest pip reads groups itself.
  for (const requirement of [groups?.[forTests(groups) ?? '']].flat())
    if (typeof requirement === 'string' && /^\w[\w .,<>=~*[\]-]*$/.test(requirement))
      wanted.push(`"${requirement}"`)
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
