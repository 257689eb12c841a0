import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { textOf } from '../../../src-main/core/bytes.ts'
import { repairFailures } from '../../../src-main/fixers/repair/repair.ts'
import { linkPackages } from '../../runners/project.ts'
import { tempFolder, writeFiles } from '../../support/folders.ts'
import { openEditSession } from './edit-session.ts'

/** No test waits for this: the search ends when it has a fix or no candidate left. */
export const timeLimitMs = 600_000

export async function openProject(
  files,
  { test = 'node --test', type = 'commonjs', tools = [], ...options } = {},
) {
  const folder = tempFolder()
  const root = join(folder, 'mon café')
  mkdirSync(root)
  writeFiles(root, {
    'package.json': JSON.stringify({ type, scripts: { test } }),
    '.gitignore': 'node_modules',
    ...files,
  })
  linkPackages(root, tools)
  const opened = await openEditSession(join(folder, 'home'), root, options)
  onTestFinished(opened.release)
  return { ...opened, root }
}

/** Repairs a new project. `realRuns` counts the runs of its own test command that the search made. */
export async function repair(files, options = {}) {
  const { editSession, changes, notes, root, files: scanned } = await openProject(files, options)
  let realRuns = 0
  const run = (...args) => {
    realRuns++
    return editSession.checks.run(...args)
  }
  const checks = { ...editSession.checks, run }
  const result = await repairFailures({ ...editSession, checks }, { files: scanned, timeLimitMs })
  const edits = await editSession.workspace.edits()
  return {
    ...result,
    root,
    changes,
    notes,
    realRuns,
    titles: changes.map(({ title }) => title),
    edited: Object.fromEntries(edits.map(({ path, next }) => [path, textOf(next)])),
    outcome: editSession.currentTests().outcome,
  }
}

export const nodeTests = (body) =>
  `const { test, describe, beforeEach } = require('node:test')\nconst assert = require('node:assert/strict')\nconst lib = require('./lib.js')\n${body}\n`
