import { join } from 'node:path'
import { checkKinds, type CheckSettings } from '../core/check.ts'
import { readText } from '../platform/files.ts'
import type { Commands } from './adapter.ts'
import { findLinters } from './linters/detect.ts'
import { inFolder } from './shell.ts'
import { findSuites } from './suites.ts'

async function detectCommands(root: string): Promise<Commands> {
  const suites = await findSuites(root)
  const checked = [...suites, ...(await findLinters(root, suites))]
  const commands: Commands = {}
  for (const kind of checkKinds) {
    const all = checked.flatMap(({ folder, commands: { [kind]: command } }) =>
      command ? inFolder(folder, command) : [],
    )
    if (all.length > 0) commands[kind] = all.join(' && ')
  }
  const testedAtTop = suites.some((suite) => suite.folder === '.' && suite.commands.test)
  const hasTarget = /^test\s*:/m.test((await readText(join(root, 'Makefile'))) ?? '')
  return hasTarget && !testedAtTop ? { ...commands, test: 'make test' } : commands
}

/** Reads the project's files and runs none of its code. */
export async function detectChecks(root: string): Promise<CheckSettings> {
  return {
    commands: await detectCommands(root),
    junitFile: null,
    envFiles: [],
    envVariables: [],
    ports: [],
    allowNetwork: false,
    setUp: null,
    tearDown: null,
    serial: null,
    timeLimitSeconds: null,
    readablePaths: [],
    memoryLimitMb: null,
    processLimit: null,
    diskLimitMb: null,
    mutantSeconds: null,
  }
}
