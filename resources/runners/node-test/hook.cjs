'use strict'
const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { literal } = require('../node/command-line.cjs')
const report = require('../node/report.cjs')
const coverage = require('./coverage.cjs')
const { isStream, pathOf } = require('./events.cjs')

const isRunner = process.execArgv.includes('--test')

const unwantedFlag = /^--(watch|test-update-snapshots|test-bail)$/

/** Some versions run a test only if the tests around it match too. */
function namePatterns() {
  if (!report.cases || process.execArgv.some((flag) => flag.startsWith('--test-name-pattern'))) return []
  const titles = new Set(report.cases.flatMap((name) => name.split(' > ')))
  return [`--test-name-pattern=${[...titles].map(literal).join('|')}`]
}

/** For `node --test`: leaves out unwanted files, and starts again if Node's own flags must change. */
function prepare() {
  const files = process.argv.slice(1)
  const wanted = files.filter((file) => !report.skipped.has(path.resolve(file)))
  if (files.length > 0 && wanted.length === 0) process.exit(0)
  process.argv.splice(1, files.length, ...wanted)
  const patterns = namePatterns()
  if (patterns.length === 0 && !process.execArgv.some((flag) => unwantedFlag.test(flag))) return
  const flags = [...process.execArgv.filter((flag) => !unwantedFlag.test(flag)), ...patterns]
  process.exit(spawnSync(process.execPath, [...flags, ...wanted], { stdio: 'inherit' }).status ?? 1)
}

function follow(stream) {
  report.begin('node:test')
  if (!isRunner) report.leave()
  coverage.follow(stream)
  const titles = []
  const stderr = new Map()

  function finish(data, failed) {
    const file = pathOf(data.file)
    const { error, type } = data.details ?? {}
    const message = failed ? report.describe(error?.cause ?? error) : undefined
    const wholeFile =
      isRunner && data.nesting === 0 && path.resolve(data.name) === file && (data.line ?? 1) === 1
    if (wholeFile || type === 'suite') {
      if (!failed || error?.failureType === 'subtestsFailed') return
      return report.error(file, (wholeFile && stderr.get(file)) || message)
    }
    const skipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false)
    const status = skipped ? 'skipped' : failed ? 'failed' : 'passed'
    report.test({ titles: [...titles.slice(0, data.nesting), data.name], file, status, message })
  }

  stream.on('test:start', ({ nesting, name }) => (titles[nesting] = name))
  stream.on('test:pass', (data) => finish(data, false))
  stream.on('test:fail', (data) => finish(data, true))
  stream.on('test:diagnostic', ({ message }) => message.startsWith('duration_ms ') && report.end())
  stream.on('test:stderr', ({ file, message }) => {
    stderr.set(pathOf(file), ((stderr.get(pathOf(file)) ?? '') + message).slice(-8000))
  })
}

function watch() {
  if (isRunner) prepare()
  report.onEvent((emitter, type) => isStream(emitter, type) && follow(emitter))
}

module.exports = { watch }
