import type { CheckSettings } from '../core/check.ts'
import { pathInside } from '../platform/files.ts'
import { type Environment, mergeEnvironments, minimalEnvironment } from '../sandbox/environment.ts'
import type { PreparedProject } from '../sandbox/launch.ts'
import { addedRules, machineRules, reveal } from '../sandbox/profiles/access.ts'
import { sandboxStatus } from '../sandbox/sandbox.ts'
import { openCacheFolder } from '../sandbox/scratch.ts'
import type { RunnerAdapter } from './adapter.ts'
import { runners } from './registry.ts'

/** Asks every runner what the project's checks need. `variables` are those that its settings pass on. */
export async function prepareProject(
  { root, home, settings }: { root: string; home: string; settings: CheckSettings },
  variables: Environment,
  called: RunnerAdapter[],
): Promise<PreparedProject> {
  const toolchains = runners.flatMap(({ toolchain }) => toolchain ?? [])
  const [{ kind: sandbox }, minimal, cacheFolder] = await Promise.all([
    sandboxStatus(),
    minimalEnvironment(toolchains),
    openCacheFolder(home, root),
  ])
  const env = mergeEnvironments(minimal, variables)
  const facts = { root, sandbox, cacheFolder, env, offline: sandbox !== 'none' && !settings.allowNetwork }
  const [machine, tools] = await Promise.all([
    sandbox === 'none' ? [] : machineRules(home, minimal, toolchains),
    Promise.all(
      runners.map(
        async (runner) => (await runner.prepare?.({ ...facts, called: called.includes(runner) })) ?? {},
      ),
    ),
  ])
  const shown = tools.flatMap((tool) => tool.shown ?? [])
  const forTools = [...machine, ...(await reveal(shown, machine))]
  const all = [...forTools, ...(await addedRules(root, home, settings.readablePaths, forTools))]
  // The project is shown as a whole, and at its path a check must find the workspace's files and not the folder's.
  const holdsHidden = all.some(({ path, access }) => access === 'hidden' && pathInside(root, path) !== null)
  const rules = holdsHidden ? all : all.filter(({ path }) => pathInside(root, path) === null)
  return { root, settings, sandbox, env, rules, cacheFolder, tools }
}
