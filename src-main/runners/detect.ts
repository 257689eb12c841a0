import { join } from 'node:path'
import type { CheckSettings } from '../core/check.ts'
import { readText } from '../platform/files.ts'
import type { Commands } from './adapter.ts'
import { runners } from './registry.ts'

async function detectCommands(root: string): Promise<Commands> {
  let commands: Commands = {}
  for (const runner of runners)
    if (!commands.test) commands = { ...(await runner.detect?.(root)), ...commands }
  const hasTarget = /^test\s*:/m.test((await readText(join(root, 'Makefile'))) ?? '')
  return hasTarget ? { test: 'make test', ...commands } : commands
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
  }
}
