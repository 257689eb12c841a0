import { expect, test } from 'vitest'
import manifest from '../../src-vscode/package.json' with { type: 'json' }

const { configuration, commands, menus, viewsWelcome } = manifest.contributes

test('a workspace can set nothing but whether marks are shown', () => {
  const open = Object.entries(configuration.properties).filter(([, setting]) => setting.scope !== 'machine')
  expect(open.map(([name]) => name)).toEqual(['countersign.showMarks'])
})

test('every menu entry and button names a command that is declared', () => {
  const inMenus = Object.values(menus).flatMap((entries) => entries.map(({ command }) => command))
  const inButtons = viewsWelcome.flatMap(({ contents }) => contents.match(/countersign\.\w+/g) ?? [])
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining([...inMenus, ...inButtons]))
})
