// Listens to mocha's runner, beside the project's own reporter.
'use strict'
const recorder = require('../coverage/recorder.cjs')
const { dropFlags } = require('../node/command-line.cjs')
const report = require('../node/report.cjs')

const isAskedFor = (test) => report.cases?.some((name) => name.endsWith(test.title)) ?? true

const titlesOf = (test) => test.titlePath?.() ?? [test.fullTitle()]

/** Leaves out unwanted tests, and turns off the project's bailing, which would hide the tests after a failure. */
function prepare(suite) {
  const wanted = (child) => !report.skipped.has(child.file)
  suite.bail(report.bail)
  suite.tests = suite.tests.filter(wanted).filter(isAskedFor)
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
    report.test({ key: keys.get(original), titles: titlesOf(test), file: test.file, status, message })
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
    runner.on('test', (test) => recorder.during([{ file: test.file, name: titlesOf(test).join(' > ') }]))
    runner.on('hook', ({ title }) => /^"\w+ all"/.test(title) && recorder.during([]))
  } else recorder.during([{}])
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

const watch = () =>
  report.onEvent((emitter, type) => type === 'start' && emitter.suite?.root && follow(emitter))

function start() {
  dropFlags('-w|--watch|-b|--bail')
  process.on('exit', (code) => {
    if (code === 0 || report.begun()) return
    report.begin('mocha')
    report.neverStarted()
  })
  watch()
}

module.exports = { entry: /\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/, start, watch }
