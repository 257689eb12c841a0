import { execSync } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { installCommand } from '../../src-main/runners/install.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'
import { tempFolder } from '../support/folders.ts'
import { needs, openProject, setVariable, signal, statuses } from './project.ts'

// In each, the package is not named for the project, and the tests need a group that is not installed unasked.
const manifests = {
  poetry: `[tool.poetry]
name = "The Shop"
version = "1"
packages = [{ include = "calc", from = "lib" }]
[tool.poetry.dependencies]
python = "^3.10"
[tool.poetry.group.checks]
optional = true
[tool.poetry.group.checks.dependencies]
pytest = "*"
inflection = "0.5.1"
`,
  uv: `[project]
name = "the-shop"
version = "1"
[dependency-groups]
checks = ["pytest", "inflection==0.5.1"]
[build-system]
requires = ["uv_build"]
build-backend = "uv_build"
[tool.uv.build-backend]
module-name = "calc"
module-root = "lib"
`,
}

test.for(['poetry', 'uv'] as const)(
  "a project made with %s is installed, and its environment runs the workspace's code",
  async (tool, { skip }) => {
    needs({ skip }, tool, `${tool} --version`)
    setVariable('POETRY_VIRTUALENVS_PATH', tempFolder())
    setVariable('VIRTUAL_ENV', undefined)
    const project = await openProject({
      'pyproject.toml': manifests[tool],
      'lib/calc/__init__.py': 'answer = 1\n',
      'tests/test_calc.py': 'import calc, inflection\ndef test_it():\n    assert calc.answer == 2\n',
    })
    const { root, home } = project
    expect(await project.run()).toMatchObject({
      outcome: 'missing_dependencies',
      problem: expect.stringMatching(new RegExp(`\`${tool} .* checks\``)),
    })

    execSync((await installCommand(root))!, { cwd: root, stdio: 'pipe' })
    const workspace = await acquireWorkspace(home, root, signal)
    onTestFinished(() => workspace.release())
    await workspace.write('lib/calc/__init__.py', bytesOf('answer = 2\n'))
    const detected = await detectChecks(root)
    for (const command of [detected.commands.test, `${tool} run pytest`]) {
      const runner = await createCheckRunner({
        root,
        home,
        settings: { ...detected, commands: { test: command } },
      })
      const result = await runner.run('test', workspace, { signal })
      expect(statuses(result), result.output).toEqual({ 'tests/test_calc.py > test_it': 'passed' })
    }
  },
)
