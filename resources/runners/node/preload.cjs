// Loaded into every Node process of a test check. It waits to see whether the process is a test runner,
// which finds the runner behind any chain of scripts and wrappers.
//
// A runner's folder has a hook.cjs with `entry` and `start`, if its program is known by its path, and with
// `watch`, if it can turn up in any program.
'use strict'
const { existsSync, readdirSync, realpathSync } = require('node:fs')
const path = require('node:path')
const { isMainThread } = require('node:worker_threads')
const report = require('./report.cjs')

function entryFile() {
  try {
    return realpathSync(process.argv[1])
  } catch {
    return process.argv[1] ?? ''
  }
}

const hooks = () =>
  readdirSync(path.dirname(__dirname))
    .map((runner) => path.join(__dirname, '..', runner, 'hook.cjs'))
    .filter((file) => existsSync(file))
    .map((file) => require(file))

function keepPreloadThroughCrossEnv() {
  const kept = (arg) => (arg.startsWith('NODE_OPTIONS=') ? `${arg} ${process.env.COUNTERSIGN_PRELOAD}` : arg)
  if (process.platform === 'win32') process.argv = process.argv.map(kept)
}

/** A few tests never reach it. */
function dropCoverageThreshold() {
  if (process.argv[2] === 'check-coverage') process.exit(0)
  require('./command-line.cjs').dropFlags('--check-coverage|--100')
  process.argv.splice(2, 0, '--check-coverage=false')
}

function start() {
  const entry = entryFile()
  const isEntry = (pattern) => pattern?.test(entry.replaceAll(path.sep, '/'))
  if (process.env.NODE_TEST_CONTEXT) {
    // `node --test` reports for the files that it starts.
    if (report.skipped.has(entry)) process.exit(0)
    return report.leave()
  }
  if (process.argv.some((arg) => /^--(version|clearCache|showConfig|listTests)$/.test(arg))) return
  // The files that node-tap starts answer to it.
  if (process.env.TAP !== '1') report.exitWithZero()
  const all = hooks()
  const runner = all.find((hook) => isEntry(hook.entry))
  if (runner) {
    const here = process.cwd() + path.sep
    if (report.wanted?.every((file) => !file.startsWith(here))) process.exit(0)
    return runner.start(entry)
  }
  if (isEntry(/\/cross-env\//)) keepPreloadThroughCrossEnv()
  if (report.wanted && isEntry(/\/(c8|nyc)\/bin\//)) dropCoverageThreshold()
  for (const hook of all) hook.watch?.(entry)
}

if (report.active && isMainThread) start()
// Also when a script has replaced NODE_OPTIONS, and only this file was put back.
if (process.env.COUNTERSIGN_COVERAGE) require('../coverage/preload.cjs')
if (process.env.COUNTERSIGN_BEHAVIOUR) require('../../behaviour/preload.cjs')
