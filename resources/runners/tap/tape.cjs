'use strict'
const Module = require('node:module')
const path = require('node:path')
const { fileURLToPath } = require('node:url')
const { inspect } = require('node:util')
const recorder = require('../coverage/recorder.cjs')
const report = require('../node/report.cjs')

const isProjectFile = (file) =>
  path.isAbsolute(file) && !/[\\/]node_modules[\\/]/.test(file) && !file.startsWith(__dirname)

/** The file whose top level is running, even when it declares its tests through a helper. */
function declaringFile() {
  const usual = {
    prepareStackTrace: Reflect.get(Error, 'prepareStackTrace'),
    stackTraceLimit: Error.stackTraceLimit,
  }
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 50 })
  const files = new Error().stack.map((frame) => frame.getFileName() ?? '')
  Object.assign(Error, usual)
  const loader = files.findIndex((file) => file.startsWith('node:internal/modules'))
  return files
    .slice(0, loader < 0 ? undefined : loader)
    .map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file))
    .findLast(isProjectFile)
}

function describeAssertion(result) {
  const compared = 'expected' in result || 'actual' in result
  const show = (value) => inspect(value, { depth: 6 })
  const values = compared ? [`expected: ${show(result.expected)}`, `actual: ${show(result.actual)}`] : []
  const stack = result.error?.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []
  return [result.name, `operator: ${result.operator}`, ...values, ...stack].join('\n')
}

function follow(Results) {
  report.begin('tap')
  report.leave()
  const running = new Set()
  let keys = 0
  let crash = null
  let harness = null

  function watch(test, parents, file) {
    const entry = { key: keys++, titles: [...parents, test.name], file }
    const failures = []
    const counts = { assertions: 0, skipped: 0 }
    let started = false
    const record = () => {
      const skipped = test._skip || test._todo || (counts.skipped > 0 && counts.skipped === counts.assertions)
      const status = failures.length > 0 ? 'failed' : skipped ? 'skipped' : 'passed'
      report.test({ ...entry, status, message: failures.join('\n\n') || undefined })
    }
    const fail = (message) => {
      if (failures.length < 5) failures.push(message)
      record()
    }
    test.once('prerun', () => {
      started = true
      recorder.during([{ file, name: entry.titles.join(' > ') }])
      running.add(fail)
      report.test({ ...entry, status: 'failed', message: report.neverEnded })
    })
    test.on('test', (child) => watch(child, entry.titles, file))
    test.on('result', (result) => {
      // On exit, tape fails the tests that it never reached. They have no result of their own.
      if (!started || typeof result === 'string') return
      counts.assertions++
      if (result.skip || result.todo) counts.skipped++
      else if (!result.ok) fail(describeAssertion(result))
    })
    test.once('end', () => {
      if (!started) return
      running.delete(fail)
      record()
    })
  }

  const { push } = Results.prototype
  Results.prototype.push = function (test) {
    const file = declaringFile()
    if (report.skipped.has(file)) test._skip = true
    else watch(test, [], file)
    harness = this
    return push.call(this, test)
  }

  process.on('uncaughtExceptionMonitor', (error) => {
    if (process.listenerCount('uncaughtException') === 0) crash = report.describe(error)
  })
  process.prependListener('exit', () => {
    if (crash) {
      for (const fail of running) fail(crash)
      report.error(null, crash)
    }
    const allRan = harness && (harness._only || harness.tests.length === 0)
    const complete = running.size === 0 && allRan
    if (crash || complete) report.end()
  })
}

function awaitTape() {
  report.patchUntilBegun(
    Module.prototype,
    'require',
    (load) =>
      function (request) {
        const loaded = load.apply(this, arguments)
        const isResults = request === './lib/results' && /tape[\\/]index\.js$/.test(this.filename)
        if (isResults && !report.begun()) follow(loaded)
        return loaded
      },
  )
}

module.exports = { awaitTape }
