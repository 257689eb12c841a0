import { join } from 'node:path'
import type { Commands } from '../adapter.ts'
import { runners } from '../registry.ts'
import type { Suite } from '../suites.ts'
import { describeTestCommand } from '../test-command.ts'
import { readUsage } from './usage.ts'

/** The linters and type checkers that the project uses, and that no check of its suites runs already. */
export async function findLinters(
  root: string,
  suites: Suite[],
): Promise<Pick<Suite, 'folder' | 'commands'>[]> {
  const folders = [...new Set(['.', ...suites.map(({ folder }) => folder)])]
  const found: (Pick<Suite, 'folder' | 'commands'> & { runner: object })[] = []
  for (const folder of folders) {
    const here = suites.filter((suite) => suite.folder === folder)
    const place = join(root, folder)
    const all = here.flatMap(({ commands }) => Object.values(commands))
    const described = await Promise.all(all.map((command) => describeTestCommand(command, place)))
    const called = described.map(({ script }) => script).join('\n')
    const usage = await readUsage([place, root])
    for (const runner of runners) {
      const commands: Commands = here.find((suite) => suite.runner === runner)?.commands ?? {}
      // What runs at the top takes in the folders below.
      const above = runner.modulesRunApart
        ? []
        : found.filter((each) => each.runner === runner && each.folder === '.')
      for (const { kind, command } of (await runner.linters?.({
        folder: place,
        root,
        commands,
        called,
        usage,
      })) ?? [])
        if (!above.some((each) => each.commands[kind]))
          found.push({ runner, folder, commands: { [kind]: command } })
    }
  }
  return found
}
