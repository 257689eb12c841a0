import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { textOf } from '../../src-main/core/bytes.ts'
import { memoryCache } from '../fixers/agent/harness.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { analyseFolder, expectRules } from './analyse-folder.ts'

const query = (text: string) => `def f(db, a, table):\n    db.execute(${text})\n`

test('finds bugs and security faults, and not style or what is done on purpose', () =>
  expectRules([
    [
      'a-deep.py',
      `a = ${'('.repeat(50_000)}1${')'.repeat(50_000)}\n`.replaceAll('((((((((((', '((((((((((\n'),
      'not-analysed',
    ],
    ['typo.py', 'def f(total):\n    return totl + totl\n', 'F821'],
    ['broken.py', 'def f(:\n    x = = 1\n', 'syntax-error'],
    ['format.py', 'a = "%s %s" % (1,)\n', 'F507'],
    ['default.py', 'def f(a, seen: dict[str, int] = {}):\n    seen[a] = 1\n', 'B006'],
    ['kept.py', 'class A:\n    def __init__(self, items=[]):\n        self.items = items\n', 'B006'],
    ['unraised.py', 'def f(a):\n    if a:\n        ValueError("no")\n', 'PLW0133'],
    ['late.py', 'a = [lambda: i for i in range(3)]\n', 'B023'],
    ['eval.py', 'def f(a):\n    return eval(a)\n', 'S307'],
    ['shell.py', 'import subprocess\ndef f(a):\n    subprocess.run(f"ls {a}", shell=True)\n', 'S602'],
    ['yaml.py', 'import yaml\ndef f(a):\n    return yaml.load(a)\n', 'S506'],
    ['sql1.py', query('f"SELECT * FROM t WHERE a = \'{a}\'"'), 'S608'],
    ['sql2.py', query('"SELECT * FROM t WHERE a = \'%s\'" % a'), 'S608'],
    ['sql3.py', query('"SELECT * FROM t WHERE a = " + a'), 'S608'],
    ['sql4.py', query('"DELETE FROM t WHERE a = %s" % a'), 'S608'],
    ['tests/test_a.py', 'def test_a():\n    assert (eval(input()), "never fails")\n', 'F631'],

    ['style.py', 'import os, sys\nl=lambda x:x\ndef f( a ):\n  b=1\n  return a==None\n'],
    ['table.py', query('f"SELECT * FROM {table} WHERE a = %s", (a,)')],
    ['read-default.py', 'def f(a=[]):\n    return len(a)\ndef g(a):\n    a.append(1)\n'],
    ['constant.py', 'import os\nos.system("clear")\neval("1 + 1")\n'],
    ['noqa.py', 'a = b  # noqa: F821\nc = d  # noqa\neval(a)  # nosec\n'],
    ['noqa-file.py', '# ruff: noqa: F821\na = b\n'],
    ['pkg/__init__.py', '__all__ = ["module"]\nprint(__path__)\n'],
    ['two.py', 'import sys\nif sys.version_info < (3,):\n    text = unicode\n'],
    ['vendor/a.py', 'a = b\n'],
  ]))

test("honours the project's own ruff settings, also when only they have changed", async () => {
  const text = 'print(missing, _)\neval(input())\nprint(1 is 1)\n'
  const paths = ['a.py', 'scripts/deep/b.py', 'gen/c.py', 'own/d.py']
  const root = tempFolder(Object.fromEntries(paths.map((path) => [path, text])))
  const cache = memoryCache()
  const found = async () =>
    (await analyseFolder(root, cache)).findings.map(({ path, rule }) => `${path} ${rule.slice(5)}`).sort()
  expect(await found()).toHaveLength(16)

  writeFiles(root, {
    'pyproject.toml': `\uFEFF[tool.ruff]\r\nextend = "base.toml"\nbuiltins = ["_"]\nextend-exclude = ["gen/"]
[tool.ruff.lint]\nselect = ["E", "F82"]\nignore = ["F", "SIM"]\nper-file-ignores = { "scripts/*" = ["S"] }\n`,
    'base.toml': '[lint.per-file-ignores]\n"a.py" = ["F821"]\n',
    'own/ruff.toml': 'ignore = ["F821", "S3"]\n',
  })
  expect(await found()).toEqual(['a.py S307', 'own/d.py F632', 'scripts/deep/b.py F821'])
})

test('safe fixes touch nothing else, in a file with a BOM, CRLF and wide characters', async () => {
  const lines = (...all: string[]) => `\uFEFF${all.join('\r\n')}\r\n`
  const before = [
    'def f(a):',
    '    breakpoint()',
    '    if "😀" and a is not "x":',
    '        breakpoint()',
    '    print("\\d+\\w")',
    '    raise NotImplemented',
  ]
  const root = tempFolder({ 'a.py': lines(...before), 'tests/test_a.py': lines(...before) })
  // Written back as UTF-8, it would lose its accent.
  writeFileSync(join(root, 'latin.py'), '# coding: latin-1\nprint(len is "é")\n', 'latin1')
  const { fixes } = await analyseFolder(root)
  expect(
    Object.fromEntries(fixes.map(({ title, edits }) => [title, edits.map(({ next }) => textOf(next))])),
  ).toEqual({
    'Remove breakpoints': [lines(...before.toSpliced(1, 1))],
    'Compare with literals by value': [lines(...before.with(2, '    if "😀" and a != "x":'))],
    'Keep backslashes that are no escape': [lines(...before.with(4, '    print(r"\\d+\\w")'))],
    'Raise NotImplementedError': [lines(...before.with(5, '    raise NotImplementedError'))],
  })
  expect(fixes.flatMap(({ findingIds }) => findingIds)).toHaveLength(5)
})
