import { mkdir, realpath } from 'node:fs/promises'
import { type CheckKind, checkKinds, type CheckResult, type CheckSettings } from '../core/check.ts'
import type { CheckOptions, CheckRunner, Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { mergeEnvironments, minimalEnvironment, projectVariables } from './environment.ts'
import { cacheFolderFor, type Site } from './launch.ts'
import { readPackages } from './packages.ts'
import { editableFolders, findVenv } from './python.ts'
import { runCheck } from './run-check.ts'
import { sandboxStatus } from './sandbox.ts'
import { machineRules } from './sandbox/access.ts'
import { testSelector } from './selection.ts'
import { startProcess } from './start.ts'
import { describeTestCommand } from './test-command.ts'

/** The last check in line for each project whose checks are serial. */
const queues = new Map<string, Promise<unknown>>()

function inTurn(root: string, work: () => Promise<CheckResult>): Promise<CheckResult> {
  const result = (queues.get(root) ?? Promise.resolve()).then(work)
  queues.set(
    root,
    result.then(
      () => {},
      () => {},
    ),
  )
  return result
}

export async function createCheckRunner(project: {
  root: string
  home: string
  settings: CheckSettings
}): Promise<CheckRunner> {
  const { home, settings } = project
  const root = await realpath(project.root)
  const cacheFolder = cacheFolderFor(home, root)
  const [{ kind: sandbox }, minimal, { variables, missingFiles }, packages, venv] = await Promise.all([
    sandboxStatus(),
    minimalEnvironment(),
    projectVariables(root, settings),
    readPackages(root),
    findVenv(root),
    mkdir(cacheFolder, { recursive: true }),
  ])
  const { commands, junitFile } = settings
  const described = commands.test ? await describeTestCommand(commands.test, root, packages) : null
  const test =
    described && junitFile ? { ...described, framework: 'junit' as const, reportsToFile: true } : described
  // The workspace re-points a virtual environment inside the project; this is for one outside it.
  const mayImportProject = sandbox !== 'bubblewrap' && !venv && /pytest|python/.test(test?.script ?? '')
  const site: Site = {
    root,
    settings,
    sandbox,
    venv,
    env: mergeEnvironments(minimal, variables),
    rules: sandbox === 'none' ? [] : await machineRules(home, minimal),
    cacheFolder: await realpath(cacheFolder),
    editableFolders: mayImportProject ? await editableFolders(root, minimal) : [],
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
    const work = () => runCheck(site, check, workspace, options)
    return serial ? inTurn(root, work) : work()
  }

  return {
    kinds: checkKinds.filter((kind) => commands[kind]),
    test: test && { command: test.command, script: test.script, framework: test.framework },
    serial,
    run,
    start: (command, workspace, options) => startProcess(site, command, workspace, options),
  }
}
