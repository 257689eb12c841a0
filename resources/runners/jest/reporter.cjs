'use strict'
const report = require('../node/report.cjs')

module.exports = class JestReporter {
  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const test of testResults) {
      report.test({
        titles: [...test.ancestorTitles, test.title],
        file,
        status: ['passed', 'failed'].includes(test.status) ? test.status : 'skipped',
        message: test.failureMessages.join('\n\n') || undefined,
      })
    }
    if (testExecError) report.error(file, failureMessage ?? report.describe(testExecError))
  }

  onRunComplete() {
    report.end()
  }
}
