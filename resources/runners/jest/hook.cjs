'use strict'
const { addFlags, dropFlags, selectByTitle } = require('../node/command-line.cjs')
const report = require('../node/report.cjs')

function start() {
  dropFlags('--watch|--watchAll|--watch-all|--(no-)?ci|-u|--updateSnapshot|--update-snapshot')
  dropFlags('-b|--bail', /^(\d+|true|false)$/)
  // Without --ci, a missing snapshot is written and its test passes.
  addFlags(
    '--watchAll=false',
    '--watchman=false',
    '--ci',
    '--updateSnapshot=false',
    `--bail=${Number(report.bail)}`,
  )
  addFlags('--reporters=default', `--reporters=${require.resolve('./reporter.cjs')}`)
  if (report.wanted) {
    // A few tests never reach a threshold of coverage.
    dropFlags('--passWithNoTests|--coverage|--collectCoverage')
    addFlags(`--filter=${require.resolve('./filter.cjs')}`, '--passWithNoTests', '--coverage=false')
    selectByTitle(report.cases)
  }
  report.begin('jest')
  report.leave()
}

module.exports = {
  entry: /\/(jest(-cli)?\/bin\/jest|(react-scripts|craco\/dist)\/scripts\/test)\.js$/,
  start,
}
