import { existsSync } from 'node:fs'
import { glob } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { pathInside, readText } from '../../platform/files.ts'
import type { RunnerAdapter, Selection } from '../adapter.ts'
import { likelyTestFiles, matchingFiles } from '../files.ts'
import { type CaseReader, readJunit } from '../junit/read.ts'
import { folderAfter, program, quoted } from '../shell.ts'
import { sections } from '../text.ts'
import { pythonCoverage } from './coverage.ts'
import { installCommand, missingModules } from './dependencies.ts'
import { outsideVenv } from './environments.ts'
import { pythonDependencies } from './installs.ts'
import { pythonLinters } from './linters.ts'
import { findVenv, pytestCommandFor, readPythonProject, sourceFolders, venvPrograms } from './python.ts'
import { pythonSetup } from './setup.ts'

/** The environment has a size limit, and running more tests is harmless. */
const MOST_IGNORED = 500

async function usesPytest(root: string): Promise<boolean> {
  const files = await likelyTestFiles(root)
  if (files.some((file) => /(^|[\\/])(test_.*|.*_test|conftest)\.py$|^pytest\.(ini|toml)$/.test(file)))
    return true
  // Many packages keep their tests inside themselves.
  const nested = glob('{*,src/*}/{test,tests}/{test_*,*_test}.py', { cwd: root })
  if ((await Array.fromAsync(nested)).length > 0) return true
  const settings = [...(await readPythonProject(root)).values(), await readText(join(root, 'tox.ini'))]
  return settings.some((text) => text?.includes('pytest'))
}

/** `prepare` sets up only the Python at the top of the project. */
async function commandFor(folder: string, root: string): Promise<string> {
  const venv = folder === root ? null : await findVenv(folder)
  const outside = folder === root || venv ? null : await outsideVenv(folder)
  const own = venv ?? (outside && pathInside(root, outside) === null ? outside : null)
  const python = own && join(own, venvPrograms, 'python').replace(/.* .*/, '"$&"')
  const command = python ? `${python} -m pytest` : await pytestCommandFor(folder)
  const inSrc = folder !== root && process.platform !== 'win32' && (await sourceFolders(folder)).length > 0
  return inSrc ? `PYTHONPATH="src:.:$PYTHONPATH" ${command.replace(/^PYTHONPATH=\S+ /, '')}` : command
}

/** By function, since `-k` can't spell every parameter. */
function caseFlags(selection: Selection | null): string[] {
  const own = selection?.cases?.filter(({ file }) => file?.endsWith('.py')) ?? []
  const names = [
    ...new Set(
      own.map(
        ({ name }) =>
          name
            .replace(/\[[^]*/, '')
            .split(' > ')
            .at(-1) ?? '',
      ),
    ),
  ]
  return names.length > 0 && names.every((name) => /^\w+$/.test(name)) ? ['-k', names.join(' or ')] : []
}

function options(xml: string, cwd: string, selection: Selection | null): string {
  const ignored = selection?.skipped.filter((file) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(file)) ?? []
  const flags = [
    `--junitxml=${xml}`,
    '-o',
    'junit_family=xunit1',
    '--continue-on-collection-errors',
    `--maxfail=${selection?.bail ? 1 : 0}`,
    ...(selection?.showOutput ? ['-rP', '--tb=short', '-q'] : []),
  ]
  return [
    ...flags,
    ...caseFlags(selection),
    ...ignored.slice(0, MOST_IGNORED).map((file) => `--ignore=${join(cwd, file)}`),
  ]
    .map(quoted)
    .join(' ')
}

const call =
  /((?:^|[;&|(])\s*(?:\w+=\S* +)*(?:\S+ (?:run )?-m |\w+ run |\S*[\\/])?pytest)(?=[ )]|$)([^&|;)]*)/g

const stopsEarly = / (-x|--exitfirst|--maxfail[= ]\d+|--sw|--stepwise|--snapshot-update)(?= |$)/g

/**
 * Each call gets a report of its own, in place of any that it asks for, and its folder is added to `folders`.
 * pytest expands the variable.
 */
function withReports(command: string, folders: string[]): string {
  return command.replace(call, (_, start: string, flags: string, offset: number) => {
    const kept = flags
      .replace(/ --junit-?xml[= ]("[^"]*"|'[^']*'|\S+)/g, '')
      .replace(stopsEarly, '')
      .replace(/(?<= -[vsql]*)x(?=[vsql]*( |$))/g, '')
    const number = folders.push(folderAfter(command.slice(0, offset + 2))) - 1
    return `${start} "--junitxml=$COUNTERSIGN_PYTEST/pytest-${number}.xml"${kept}`
  })
}

/** The class name is the module's dotted path, then any classes. A file that failed as a whole has none. */
const readCase: CaseReader = ({ name, classname, status, message, ...test }) => {
  const file = test.file?.replaceAll('\\', '/') ?? null
  if (!classname) return message === undefined ? null : { file, message }
  const module = (file ?? '').replace(/\.\w+$/, '').replaceAll('/', '.')
  const classes = `${classname}.`.startsWith(`${module}.`) ? classname.slice(module.length + 1) : classname
  return { name: [classes, name].filter(Boolean).join(' > '), file, status, message }
}

export const pytest: RunnerAdapter = {
  id: 'pytest',
  calledBy: program('pytest|py\\.test'),
  sources: /\.py$/,
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'],
  noTestsExitCode: 5,
  selects: 'cases',
  alwaysListens: true,
  detect: async (folder, root) =>
    (await usesPytest(folder)) ? { test: await commandFor(folder, root) } : null,
  linters: pythonLinters,
  install: installCommand,
  dependencies: pythonDependencies,

  configFiles: [
    '**/{conftest.py,sitecustomize.py,usercustomize.py,pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py}',
  ],
  sourceFiles: ['**/{spec,specs}/**/*.py'],
  isInSource: ({ name }) => !/(^| > )test/i.test(name),
  traces: {
    names: 'pytest',
    modules: '_?pytest',
    variables: 'PYTEST_[A-Z_]+',
    patchesResults: String.raw`\bdef pytest_(runtest_(makereport|logreport|call|protocol)|report_teststatus|pyfunc_call)\b`,
    exits: String.raw`\bpytest\.exit\(|\.exitstatus\s*=(?!=)`,
    focuses: String.raw`\bdef pytest_(collection_modifyitems|ignore_collect)\b|\bpytest\.mark\.only\b`,
  },
  testParts: { '**/{pyproject.toml,setup.cfg}': sections(/^\[tool[.:]pytest/) },

  toolchain: {
    variables: ['PYENV_VERSION'],
    folderVariables: ['PYENV_ROOT', 'VIRTUAL_ENV', 'CONDA_PREFIX'],
    home: `.pyenv .python-version .virtualenvs .conda/envs .local/share/uv/python .local/share/uv/tools
      .local/share/virtualenvs .local/share/pipx .local/pipx .local/share/pypoetry Library/Python
      miniconda3 anaconda3 miniforge3 mambaforge micromamba/envs`.split(/\s+/),
  },

  prepare: pythonSetup,

  async instrument({ launch: { cwd, env }, reports, selection }) {
    const folders: string[] = []
    // A report names files from pytest's root, which may be the folder that it ran in.
    const inPlace: CaseReader = (test, report) => {
      const found = readCase(test, report)
      const folder = folders[Number(/(\d+)\.xml$/.exec(report)?.[1])] ?? '.'
      const file = found?.file && folder !== '.' && posix.join(folder, found.file)
      return file && existsSync(join(cwd, file)) ? { ...found, file } : found
    }
    return {
      command: (command) => withReports(command, folders),
      env: {
        COUNTERSIGN_PYTEST: reports,
        PYTEST_ADDOPTS: `${env.PYTEST_ADDOPTS ?? ''} ${options(join(reports, 'pytest.xml'), cwd, selection)}`,
      },
      read: async () => readJunit(await matchingFiles('pytest*.xml', reports), 'pytest', inPlace),
    }
  },

  coverage: pythonCoverage,

  finishedIn: (line) =>
    /\[ *\d+%\]\s*$/.test(line) ? (/(?:^| )([.FEsxX]+) *\[ *\d+%\]/.exec(line)?.[1]?.length ?? 1) : 0,

  missing: missingModules,
}
