import { expect, test } from 'vitest'
import { nodeDependencies } from '../../src-main/runners/node/installs.ts'
import { pythonDependencies } from '../../src-main/runners/pytest/installs.ts'
import { tempFolder } from '../support/folders.ts'

const [node, python] = [nodeDependencies.inProject, pythonDependencies.inProject]

const pyproject = `[project]
version = "1.0"
dependencies = [
  "rich[jupyter]>=1",

  "six==1.15", # why
]
[dependency-groups]
test = ["pytest==8"]
[tool.ruff]
line-length = 88
`
const manifest = '{"version":"1.0","scripts":{"test":"a"},"devDependencies":{"b":"^2"},"overrides":{"c":"3"}}'

test.each([
  ['pyproject.toml', '1.15', true],
  ['pyproject.toml', 'pytest==8', true],
  ['pyproject.toml', '1.0', false],
  ['pyproject.toml', 'why', false],
  ['pyproject.toml', '88', false],
  ['package.json', '^2', true],
  ['package.json', '3', true],
  ['package.json', '1.0', false],
  ['package.json', 'test', false],
])('in %s, an edit to %s changes the dependencies: %s', async (file, word, changes) => {
  const [tool, text] = file === 'package.json' ? [node, manifest] : [python, pyproject]
  const [before, after] = await Promise.all(
    [text, text.replace(word, `${word}9`)].map((each) => tool.declared(tempFolder({ [file]: each }))),
  )
  expect(before !== after).toBe(changes)
})

test.each([
  [{ 'requirements.txt': 'Typing.Extensions==4.1 \\\n  --hash=x\nsix==1.15\n' }, true],
  [{ 'uv.lock': 'name = "typing-extensions"\nversion = "4.1"\n\nname = "six"\nversion = "1.15"\n' }, true],
  [{ 'requirements.txt': 'typing-extensions==4.1\nsix==1.16\n' }, false],
  [{ 'requirements.txt': 'six==1.15\n' }, false],
])('a virtual environment is the install of %j: %s', async (files, matches) => {
  const records = ['pip-24.0', 'six-1.15', 'typing_extensions-4.1'].map((name) => [
    `.venv/lib/python3/site-packages/${name}.dist-info/METADATA`,
    '',
  ])
  const own = tempFolder({ '.venv/pyvenv.cfg': '', ...Object.fromEntries(records) })
  expect(await python.isInstalled(tempFolder(files), own)).toBe(matches)
})

test("a workspace's member is not installed alone", async () => {
  const top = tempFolder({
    'package.json': '{"workspaces":["web"]}',
    'web/package.json': '{}',
    'demo/package.json': '{}',
  })
  expect(await node.whyNot(`${top}/web`)).toContain('one package of the workspace')
  expect(await node.whyNot(`${top}/demo`)).toBeNull()
})
