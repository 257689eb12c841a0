import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { pathInside } from '../../platform/files.ts'
import type { ToolSetup } from '../../sandbox/launch.ts'
import type { ProjectFacts } from '../adapter.ts'
import { editablePackages, outsideVenv, poetryEnvironments } from './environments.ts'
import { editableFolders, findVenv, installedSourceFolders, sourceFolders, venvPrograms } from './python.ts'

/** Makes `python` the project's own, and has it import the workspace's code. */
export async function pythonSetup(project: ProjectFacts): Promise<ToolSetup> {
  const { root, sandbox, env, called, offline, cacheFolder } = project
  const inside = await findVenv(root)
  const outside = inside ? null : await outsideVenv(root)
  const outsidePrograms = outside ? [join(outside, venvPrograms)] : []
  const venv = inside ? join(root, inside) : outside
  const python = venv && (await realpath(join(venv, 'bin', 'python')).catch(() => null))
  // The workspace re-points a virtual environment inside the project; this is for one outside it.
  const mayImportProject = outside || (sandbox !== 'bubblewrap' && !inside && called)
  const PATH = [...outsidePrograms, env.PATH].join(delimiter)
  const installedIn = venv ?? env.VIRTUAL_ENV ?? env.CONDA_PREFIX
  const importable = [
    ...(await sourceFolders(root)),
    ...(installedIn ? await installedSourceFolders(root, installedIn) : []),
    ...(mayImportProject ? await editableFolders(root, { ...env, PATH }) : []),
  ]
  // One that holds the project is its repository, of which the workspace has a copy.
  const editable = (installedIn ? await editablePackages(installedIn) : []).filter(
    (folder) => pathInside(folder, root) === null,
  )
  // A project with none inside it gets one in the workspace when a change alters its dependencies.
  const inWorkspace = (cwd: string) => join(cwd, inside ?? '.venv')

  return {
    shown: [await poetryEnvironments(), outside, python && dirname(dirname(python)), ...editable].filter(
      (path) => path !== null,
    ),
    path: (cwd) => [join(inWorkspace(cwd), venvPrograms), ...outsidePrograms],
    env(cwd) {
      const active = inside || existsSync(inWorkspace(cwd)) ? inWorkspace(cwd) : outside
      return {
        // Python trusts cached bytecode when the size and the second match, as they may for two quick edits.
        PYTHONDONTWRITEBYTECODE: '1',
        // `poetry run` and `uv run` then use the environment as it is, and install nothing.
        ...(active && { VIRTUAL_ENV: active }),
        ...(active === outside && outside && { UV_PROJECT_ENVIRONMENT: outside }),
        // Otherwise it asks the network for its newest version.
        PYRIGHT_PYTHON_IGNORE_WARNINGS: '1',
        UV_NO_SYNC: '1',
        UV_CACHE_DIR: join(cacheFolder, 'uv'),
        ...(offline && { UV_OFFLINE: '1' }),
        ...(importable.length > 0 && {
          PYTHONPATH: [...[...new Set(importable)].map((folder) => join(cwd, folder)), env.PYTHONPATH ?? []]
            .flat()
            .join(delimiter),
        }),
      }
    },
  }
}
