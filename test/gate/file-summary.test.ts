import { expect, test } from 'vitest'
import { foldRenames } from '../../src-main/core/edits/line-diff.ts'
import { summariseEdit } from '../../src-main/gate/file-summary.ts'
import { edit } from '../project/support.ts'

test('lines that differ only in bytes that are not UTF-8 count as changed', () => {
  expect(summariseEdit(edit('menu.txt', 'caf\xE9\n', 'caf\xE8\n'))).toMatchObject({ added: 1, removed: 1 })
})

test.each([
  ['test/cart.js', 'x\n', 'existing'],
  ['conftest.py', 'x\n', 'existing'],
  ['jest.config.js', 'x\n', 'existing'],
  ['pyproject.toml', '[tool.pytest.ini_options]\n', 'existing'],
  ['pyproject.toml', '[project]\n', null],
  ['src/cart.js', 'x\n', null],
])('whether renaming %s, which holds %j, touches the tests', (path, text, touched) => {
  const [rename] = foldRenames([edit(path, text, null), edit('moved', null, text, { renamedFrom: path })])
  expect(summariseEdit(rename)).toMatchObject({ kind: 'renamed', test: touched })
})
