import { join } from 'node:path'
import { runners } from './registry.ts'
import { inFolder } from './shell.ts'
import { findSuites } from './suites.ts'

/** The command that installs the project's dependencies in its folder, or null when it declares none. */
export async function installCommand(root: string): Promise<string | null> {
  const inner = (await findSuites(root)).filter(({ folder }) => folder !== '.')
  const commands = [...runners.map((runner) => ({ runner, folder: '.' })), ...inner].map(
    async ({ runner, folder }) => {
      const command = await runner.install?.(join(root, folder))
      return command && inFolder(folder, command)
    },
  )
  return (await Promise.all(commands)).filter(Boolean).join(' && ') || null
}
