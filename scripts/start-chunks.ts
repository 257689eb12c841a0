// Left alone, the bundler makes a file for each mix of use cases that share a module, and a start reads a hundred.
import { resolve } from 'node:path'
import type { Rolldown } from 'vite'

/** Modules that are loaded together when a command starts, in the order of their loading. */
const stages = {
  cli: ['clients/cli/main.ts'],
  store: ['store/store.ts'],
  service: ['host/service.ts', 'workstation/projects/open.ts', 'gate/read.ts'],
  status: ['gate/actors.ts', 'gate/incident.ts', 'workstation/settings/runtime.ts'],
}

/** The window shares some of the command line's modules, and must not get these with them. */
const ONLY_FOR_COMMANDS = /\/(src-main\/clients\/cli|scripts\/setup|node_modules\/(commander|diff))\//

function importedBy(files: string[], context: Rolldown.ChunkingContext): Set<string> {
  const ids = new Set(files.map((file) => resolve(file).replaceAll('\\', '/')))
  for (const id of ids) for (const next of context.getModuleInfo(id)?.importedIds ?? []) ids.add(next)
  return ids
}

/** One chunk for the modules of a stage that the same entries need, so no worker or window loads more than it uses. */
export function startChunks(entries: string[]): Rolldown.CodeSplittingOptions {
  const roots = Object.entries(stages).map(([name, files]) => ({
    name,
    files: files.map((file) => `src-main/${file}`),
  }))
  let needs: { byStage: Set<string>[]; byEntry: Set<string>[] } | undefined

  function name(id: string, context: Rolldown.ChunkingContext): string | null {
    needs ??= {
      byStage: roots.map(({ files }) => importedBy(files, context)),
      byEntry: entries.map((file) => importedBy([file], context)),
    }
    const first = needs.byStage.findIndex((ids) => ids.has(id))
    // An entry may await the whole command, so no other module can wait for its chunk.
    if (first < 0 || context.getModuleInfo(id)?.isEntry) return null
    const users = needs.byEntry.map((ids) => Number(ids.has(id))).join('')
    const stage = ONLY_FOR_COMMANDS.test(id) ? 'commands' : roots[first]!.name
    return `${stage}-${Number.parseInt(users, 2).toString(36)}`
  }
  return { includeDependenciesRecursively: false, groups: [{ name, debugName: 'start' }] }
}
