'use strict'
const path = require('node:path')
const { addFlags, dropFlags, selectByTitle } = require('../node/command-line.cjs')
const report = require('../node/report.cjs')

function start(entry) {
  // An old version stops at a flag that it does not know.
  const [major, minor] = require(path.join(entry, '../package.json')).version.split('.').map(Number)
  const isAtLeast = (first, second) => major > first || (major === first && minor >= second)
  if (['watch', 'dev'].includes(process.argv[2])) process.argv[2] = 'run'
  dropFlags('-w|--watch|--ui|--run')
  dropFlags('--bail', /^\d+$/)
  dropFlags('-u|--update|--no-update', /^(true|false|new|all|none)$/)
  // Outside CI, a missing snapshot is written and its test passes.
  process.env.CI = 'true'
  addFlags(
    '--run',
    ...(isAtLeast(0, 31) ? [`--bail=${Number(report.bail)}`] : []),
    '--no-update',
    '--reporter=default',
    `--reporter=${require.resolve('./reporter.mjs')}`,
  )
  if (report.wanted) {
    dropFlags('--passWithNoTests|--coverage|--coverage\\.enabled')
    // A few tests never reach a threshold of coverage. The reporter leaves out the other files.
    addFlags('--passWithNoTests', ...(isAtLeast(1, 1) ? ['--coverage.enabled=false'] : []))
    selectByTitle(report.cases)
  }
  globalThis[Symbol.for('countersign.report')] = report
  report.begin('vitest')
  report.leave()
}

module.exports = { entry: /\/vitest\/vitest\.mjs$/, start }
