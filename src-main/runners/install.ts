import { runners } from './registry.ts'

/** The command that installs the project's dependencies in its folder, or null when it declares none. */
export async function installCommand(root: string): Promise<string | null> {
  const commands = await Promise.all(runners.map(async (runner) => runner.install?.(root)))
  return commands.filter(Boolean).join(' && ') || null
}
