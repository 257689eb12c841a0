import { addAbortListener } from 'node:events'
import { realpath } from 'node:fs/promises'
import { type CheckKind, checkKinds, type CheckResult, type CheckSettings } from '../core/check.ts'
import type { CheckOptions, CheckRunner, Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { mergeEnvironments, minimalEnvironment, projectVariables } from '../sandbox/environment.ts'
import type { PreparedProject } from '../sandbox/launch.ts'
import { machineRules } from '../sandbox/profiles/access.ts'
import { dependencyRules } from '../sandbox/profiles/project-access.ts'
import { sandboxStatus } from '../sandbox/sandbox.ts'
import { openCacheFolder } from '../sandbox/scratch.ts'
import { startProcess } from '../sandbox/start.ts'
import { readPackages } from './packages.ts'
import { editableFolders, findVenv, sourceFolders } from './python.ts'
import { runCheck } from './run-check.ts'
import { testSelector } from './selection.ts'
import { describeTestCommand } from './test-command.ts'

/** The last check in line for each project whose checks are serial. */
const queues = new Map<string, Promise<void>>()

/** A cancelled check leaves the line at once, and those behind it still wait for those in front. */
async function inTurn(
  root: string,
  signal: AbortSignal,
  work: () => Promise<CheckResult>,
): Promise<CheckResult> {
  const ahead = queues.get(root)
  const turn = Promise.withResolvers<void>()
  const cancelled = Promise.withResolvers<unknown>()
  queues.set(root, turn.promise)
  using _ = addAbortListener(signal, cancelled.resolve)
  await Promise.race([ahead, cancelled.promise])
  return work().finally(() => turn.resolve(ahead))
}

export async function createCheckRunner(given: {
  root: string
  home: string
  settings: CheckSettings
}): Promise<CheckRunner> {
  const { home, settings } = given
  const root = await realpath(given.root)
  const [{ kind: sandbox }, minimal, { variables, missingFiles }, packages, venv, sources, cacheFolder] =
    await Promise.all([
      sandboxStatus(),
      minimalEnvironment(),
      projectVariables(root, settings),
      readPackages(root),
      findVenv(root),
      sourceFolders(root),
      openCacheFolder(home, root),
    ])
  const { commands, junitFile } = settings
  const described = commands.test ? await describeTestCommand(commands.test, root, packages) : null
  const test =
    described && junitFile ? { ...described, framework: 'junit' as const, reportsToFile: true } : described
  // The workspace re-points a virtual environment inside the project; this is for one outside it.
  const mayImportProject = sandbox !== 'bubblewrap' && !venv && /pytest|python/.test(test?.script ?? '')
  const machine = sandbox === 'none' ? [] : await machineRules(home, minimal)
  const project: PreparedProject = {
    root,
    settings,
    sandbox,
    venv,
    env: mergeEnvironments(minimal, variables),
    rules: [...machine, ...(await dependencyRules(root, packages, venv, machine))],
    cacheFolder,
    importFolders: [...sources, ...(mayImportProject ? await editableFolders(root, minimal) : [])],
  }
  const selectTests = testSelector(root, packages)
  const serial = settings.serial ?? settings.ports.length > 0

  async function run(kind: CheckKind, workspace: Workspace, options: CheckOptions): Promise<CheckResult> {
    const command = commands[kind]
    if (!command) {
      throw new Refusal('not_found', `This project has no ${kind} command. Add one in its check settings.`)
    }
    const isTest = kind === 'test'
    const selection = isTest && options.only ? await selectTests(workspace, options.only) : null
    const check = {
      kind,
      command,
      test: isTest ? test : null,
      selection,
      packages,
      missingEnvFiles: missingFiles,
    }
    const work = async () => {
      const result = await runCheck(project, check, workspace, options)
      // pytest exits with 5 when it finds no test.
      const selectedNothing =
        result.partial && result.tests.length === 0 && [0, 5].includes(result.exitCode ?? 1)
      return selectedNothing ? runCheck(project, { ...check, selection: null }, workspace, options) : result
    }
    return serial ? inTurn(root, options.signal, work) : work()
  }

  return {
    kinds: checkKinds.filter((kind) => commands[kind]),
    test: test && { command: test.command, script: test.script, framework: test.framework },
    serial,
    run,
    start: (command, workspace, options) => startProcess(project, command, workspace, options),
  }
}
