// node-tap starts a process for each file, which speaks TAP to it whatever the reporter.
'use strict'
const report = require('../node/report.cjs')

function follow(file) {
  if (report.skipped.has(file)) {
    require('node:fs').writeSync(1, 'TAP version 13\n1..0 # SKIP not related to the change\n')
    process.exit(0)
  }
  const write = process.stdout.write.bind(process.stdout)
  let copying = false
  process.stdout.write = (chunk, ...rest) => {
    if (!report.begun() && String(chunk).startsWith('TAP version')) {
      copying = true
      report.begin('tap')
      report.leave()
    }
    if (copying) report.tap(file, String(chunk))
    return write(chunk, ...rest)
  }
  process.on('uncaughtExceptionMonitor', (error) => {
    if (report.begun()) return
    report.begin('tap')
    report.error(file, report.describe(error))
    report.end()
  })
}

module.exports = { follow }
