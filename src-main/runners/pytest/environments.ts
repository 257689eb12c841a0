// Finds the virtual environment that a project's own tool made for it, without running that tool.
import { createHash } from 'node:crypto'
import { glob, readdir, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import envPaths from 'env-paths'
import { exists, readText } from '../../platform/files.ts'
import { readToml } from '../toml.ts'

const isVenv = (folder: string) => exists(join(folder, 'pyvenv.cfg'))

export async function usesPoetry(folder: string): Promise<boolean> {
  if (await exists(join(folder, 'poetry.lock'))) return true
  return /^\[tool\.poetry[.\]]/m.test((await readText(join(folder, 'pyproject.toml'))) ?? '')
}

/** The folder of uv's lock file: this one, or the top of the workspace that it is a member of. */
export async function uvProject(folder: string): Promise<string | null> {
  if (await exists(join(folder, 'uv.lock'))) return folder
  if (!(await exists(join(folder, 'pyproject.toml')))) return null
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above))
    if (/^\[tool\.uv\.workspace\]/m.test((await readText(join(above, 'pyproject.toml'))) ?? '')) return above
  return /^\[tool\.uv[.\]]/m.test((await readText(join(folder, 'pyproject.toml'))) ?? '') ? folder : null
}

/** Where Poetry keeps its environments. The project's own poetry.toml is not asked: it could name any folder. */
export async function poetryEnvironments(): Promise<string> {
  const { POETRY_CONFIG_DIR, POETRY_CACHE_DIR, POETRY_VIRTUALENVS_PATH } = process.env
  const usual = envPaths('pypoetry', { suffix: '' })
  const settingsFolder = process.platform === 'darwin' ? usual.data : usual.config.replace(/\\Config$/, '')
  const setting = await readToml(join(POETRY_CONFIG_DIR ?? settingsFolder, 'config.toml'))
  const cache = POETRY_CACHE_DIR ?? setting.text('cache-dir') ?? usual.cache
  const path = POETRY_VIRTUALENVS_PATH ?? setting.text('virtualenvs', 'path') ?? '{cache-dir}/virtualenvs'
  return resolve(path.replace('{cache-dir}', cache).replace(/^~/, homedir()))
}

/** Poetry names an environment `NAME-HASH-pyX.Y`, after the project's real path. */
async function poetryEnvironment(folder: string): Promise<string | null> {
  const real = await realpath(folder)
  const hash = createHash('sha256')
    .update(process.platform === 'win32' ? real.toLowerCase() : real)
    .digest('base64url')
    .slice(0, 8)
  const parent = await poetryEnvironments()
  const own = (await readdir(parent).catch(() => [])).filter((name) => name.includes(`-${hash}-py`))
  const newest = own.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1)
  if (!newest) return null
  // `poetry env use` records its choice here.
  const base = newest.replace(/-py[\d.]+$/, '')
  const chosen = (await readToml(join(parent, 'envs.toml'))).text(base, 'minor')
  return join(parent, own.find((name) => name === `${base}-py${chosen}`) ?? newest)
}

/** The absolute path of the project's environment, for one that has none in its own folder. */
export async function outsideVenv(folder: string): Promise<string | null> {
  const uv = await uvProject(folder)
  const found = uv
    ? resolve(uv, process.env.UV_PROJECT_ENVIRONMENT ?? '.venv')
    : (await usesPoetry(folder)) && (await poetryEnvironment(folder))
  return found && (await isVenv(found)) ? found : null
}

/** The folders of packages that were installed in an environment with `pip install -e`, or its like. */
export async function editablePackages(venv: string): Promise<string[]> {
  const records = await Array.fromAsync(
    glob('{lib/*,Lib}/site-packages/*.dist-info/direct_url.json', { cwd: venv }),
  )
  const texts = await Promise.all(records.map((record) => readText(join(venv, record))))
  return texts.flatMap((text) => {
    const url = /"url":\s*"(file:\/\/\/[^"]+)"/.exec(text ?? '')?.[1]
    return url && /"editable":\s*true/.test(text ?? '') ? fileURLToPath(url) : []
  })
}
