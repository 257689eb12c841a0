'use strict'
const path = require('node:path')
const { addFlags, dropFlags, selectByTitle } = require('../node/command-line.cjs')
const report = require('../node/report.cjs')

const asGlob = (file) => file.replaceAll(path.sep, '/').replace(/[()[\]{}*?!+@|]/g, '\\$&')

function select() {
  // Older versions match only relative paths, and each Vitest project reads them from its own root.
  const excluded = [...report.skipped]
    .map((file) => path.relative('.', file))
    .filter(
      (file) => !file.startsWith('..') && !report.wanted.some((other) => other.endsWith(path.sep + file)),
    )
  // A few tests never reach a threshold of coverage.
  dropFlags('--passWithNoTests|--coverage|--coverage\\.enabled')
  addFlags(
    '--passWithNoTests',
    '--coverage.enabled=false',
    ...excluded.map((file) => `--exclude=${asGlob(file)}`),
  )
  selectByTitle(report.cases)
}

function start() {
  if (['watch', 'dev'].includes(process.argv[2])) process.argv[2] = 'run'
  dropFlags('-w|--watch|--ui|--run')
  dropFlags('--bail', /^\d+$/)
  dropFlags('-u|--update|--no-update', /^(true|false|new|all|none)$/)
  // Outside CI, a missing snapshot is written and its test passes.
  process.env.CI = 'true'
  addFlags(
    '--run',
    '--bail=0',
    '--no-update',
    '--reporter=default',
    `--reporter=${require.resolve('./reporter.mjs')}`,
  )
  if (report.wanted) select()
  globalThis[Symbol.for('countersign.report')] = report
  report.begin('vitest')
  report.leave()
}

module.exports = { entry: /\/vitest\/vitest\.mjs$/, start }
