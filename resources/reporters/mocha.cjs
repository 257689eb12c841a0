// Listens to mocha's runner, beside the project's own reporter.
'use strict'
const report = require('./report.cjs')

/** Leaves out unwanted files, and turns off bailing, which would hide the tests after a failure. */
function prepare(suite) {
  const wanted = (child) => !report.skipped.has(child.file)
  suite.bail(false)
  suite.tests = suite.tests.filter(wanted)
  suite.suites = suite.suites.filter(wanted)
  suite.suites.forEach(prepare)
}

function follow(runner) {
  report.begin('mocha')
  report.leave()
  prepare(runner.suite)
  const keys = new Map()
  const failed = new Set()

  function record(test, status, message) {
    // A retry is a copy of its test.
    const original = test.retriedTest?.() ?? test
    if (!keys.has(original)) keys.set(original, keys.size)
    const titles = test.titlePath?.() ?? [test.fullTitle()]
    report.test({ key: keys.get(original), titles, file: test.file, status, message })
  }

  function failHook(hook, message) {
    const blocked = []
    if (hook.title.startsWith('"before')) {
      hook.parent?.eachTest?.((test) => !test.state && !test.isPending() && blocked.push(test))
    }
    for (const test of blocked) record(test, 'failed', message)
    if (blocked.length === 0) report.error(hook.file ?? hook.parent?.file, message)
  }

  // In parallel mode, events are copies that arrive when a file has ended.
  if (!runner.isParallelMode?.()) {
    runner.on('test', (test) => record(test, 'failed', report.neverEnded))
  }
  runner.on('pass', (test) => failed.has(test) || record(test, 'passed'))
  runner.on('pending', (test) => record(test, 'skipped'))
  runner.on('fail', (test, error) => {
    const message = report.describe(error)
    if (test.type !== 'test') return failHook(test, `${test.title}: ${message}`)
    failed.add(test)
    record(test, 'failed', message)
  })
  runner.on('end', report.end)
}

module.exports = { follow }
