// Loaded into every Node process of a test check. It waits to see whether the process is a test runner,
// which finds the runner behind any chain of scripts and wrappers.
'use strict'
const { EventEmitter } = require('node:events')
const { realpathSync } = require('node:fs')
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

/** Adds flags to the runner's command line, and takes out those that would keep it waiting. */
function setFlags(...flags) {
  const given = process.argv.splice(2).filter((arg) => !/^(--watch(All|-all)?(=.*)?|--ui)$/.test(arg))
  const end = given.includes('--') ? given.indexOf('--') : given.length
  process.argv.push(...given.slice(0, end), ...flags, ...given.slice(end))
}

function dropArgument(unwanted) {
  process.argv = process.argv.filter((arg) => arg !== unwanted)
}

function startVitest() {
  if (['watch', 'dev'].includes(process.argv[2])) process.argv[2] = 'run'
  dropArgument('-w')
  const asGlob = (file) => file.replaceAll(path.sep, '/').replace(/[()[\]{}*?!+@|]/g, '\\$&')
  // Older versions match only relative paths, and each Vitest project reads them from its own root.
  const excluded = [...report.skipped]
    .map((file) => path.relative('.', file))
    .filter(
      (file) => !file.startsWith('..') && !report.wanted.some((other) => other.endsWith(path.sep + file)),
    )
    .map((file) => `--exclude=${asGlob(file)}`)
  const lenient = report.wanted && !process.argv.includes('--passWithNoTests') ? ['--passWithNoTests'] : []
  dropArgument('--run')
  const reporter = require.resolve('./vitest.mjs')
  setFlags('--run', '--reporter=default', `--reporter=${reporter}`, ...excluded, ...lenient)
  globalThis[Symbol.for('countersign.report')] = report
  report.begin('vitest')
  report.leave()
}

function startJest() {
  const selecting = report.wanted
    ? [`--filter=${require.resolve('./jest-filter.cjs')}`, '--passWithNoTests']
    : []
  const reporters = ['--reporters=default', `--reporters=${require.resolve('./jest.cjs')}`]
  setFlags('--watchAll=false', '--watchman=false', ...reporters, ...selecting)
  report.begin('jest')
  report.leave()
}

function startMocha() {
  dropArgument('-w')
  setFlags()
  process.on('exit', (code) => {
    if (code === 0 || report.begun()) return
    report.begin('mocha')
    report.neverStarted()
  })
  awaitRunner()
}

/** node:test and mocha show themselves by their first event, and tape by being loaded. */
function awaitRunner() {
  report.patchUntilBegun(
    EventEmitter.prototype,
    'emit',
    (emit) =>
      function (type) {
        if (report.begun()) return emit.apply(this, arguments)
        if (typeof type === 'string' && type.startsWith('test:') && this.constructor.name === 'TestsStream') {
          require('./node-test.cjs').follow(this)
        } else if (type === 'start' && this.suite?.root) require('./mocha.cjs').follow(this)
        return emit.apply(this, arguments)
      },
  )
  require('./tape.cjs').awaitTape()
}

function start() {
  const entry = entryFile()
  const isEntry = (pattern) => pattern.test(entry.replaceAll(path.sep, '/'))
  const runner = [
    [/\/vitest\/vitest\.mjs$/, startVitest],
    [/\/(jest(-cli)?\/bin\/jest|(react-scripts|craco\/dist)\/scripts\/test)\.js$/, startJest],
    [/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/, startMocha],
  ].find(([pattern]) => isEntry(pattern))

  if (process.env.NODE_TEST_CONTEXT) {
    // `node --test` reports for the files that it starts.
    if (report.skipped.has(entry)) process.exit(0)
    return report.leave()
  }
  if (process.argv.some((arg) => /^--(version|clearCache|showConfig|listTests)$/.test(arg))) return
  if (runner) {
    const here = process.cwd() + path.sep
    if (report.wanted?.every((file) => !file.startsWith(here))) process.exit(0)
    return runner[1]()
  }
  if (process.execArgv.includes('--test')) require('./node-test.cjs').prepare()
  else if (isEntry(/\/cross-env\//)) keepPreloadThroughCrossEnv()
  else if (process.env.TAP === '1' && !isEntry(/\/node_modules\//)) require('./node-tap.cjs').follow(entry)
  awaitRunner()
}

function keepPreloadThroughCrossEnv() {
  const kept = (arg) => (arg.startsWith('NODE_OPTIONS=') ? `${arg} ${process.env.COUNTERSIGN_PRELOAD}` : arg)
  if (process.platform === 'win32') process.argv = process.argv.map(kept)
}

if (report.active && isMainThread) start()
