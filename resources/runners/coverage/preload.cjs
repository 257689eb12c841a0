// Loaded into every Node process and thread while coverage is measured, those that tests start included.
//
// A runner whose tests run in processes of its own has a coverage.cjs in its folder, with the `entry` of those
// and a `watch` that starts the recorder once the tests are about to load.
'use strict'
const { realpathSync } = require('node:fs')
const { isInternalThread, isMainThread } = require('node:worker_threads')
const recorder = require('./recorder.cjs')

/** They run no test, and counting would only slow them. */
const tools =
  /\/(npm|pnpm|yarn|corepack|typescript|vue-tsc|tsx|eslint|oxlint|prettier|xo|standard|rollup|vite|tsup|tsdown|unbuild|webpack|turbo|nx|c8|nyc)\/(bin\/|dist\/(cli|npm|pnpm|yarn))/

function entryFile() {
  try {
    return realpathSync(process.argv[1]).replaceAll('\\', '/')
  } catch {
    return ''
  }
}

function begin() {
  const option = process.env.COUNTERSIGN_COVERAGE_PRELOAD
  const options = process.env.NODE_OPTIONS ?? ''
  if (option && !options.includes(option)) process.env.NODE_OPTIONS = `${options} ${option}`.trim()
  const entry = entryFile()
  if (entry.includes('/node_modules/') && tools.test(entry)) return
  const runners = [require('../jest/coverage.cjs'), require('../vitest/coverage.cjs')]
  // A thread is not told its program yet.
  const own = runners.filter((runner) => !isMainThread || runner.entry.test(entry))
  recorder.listen()
  for (const runner of own) runner.watch()
  const { execArgv, env } = process
  const startsFiles = execArgv.includes('--test') && !execArgv.some((flag) => flag.endsWith('isolation=none'))
  if (isMainThread && own.length === 0 && !startsFiles) recorder.start()
  if (!isMainThread && env.COUNTERSIGN_COVERAGE_OWNER) recorder.start()
  if (isMainThread && env.NODE_TEST_CONTEXT) require('../node-test/coverage.cjs').watch()
}

if (recorder.active && !isInternalThread) begin()
