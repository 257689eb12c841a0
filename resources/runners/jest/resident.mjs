import report from '../node/report.cjs'

export async function open(args, load) {
  process.env.NODE_ENV ??= 'test'
  const { buildArgv, runCLI } = (await load('jest')).default
  const given = await buildArgv(args)
  // Jest's own `bail` would end this process, so the files run one at a time.
  const own = {
    ci: true,
    bail: 0,
    runInBand: true,
    runTestsByPath: true,
    coverage: false,
    collectCoverage: false,
  }
  const quiet = { watch: false, watchAll: false, watchman: false, silent: true, reporters: ['summary'] }

  return async ({ files, pattern, bail }) => {
    const reading = { tests: [], loadErrors: [] }
    for (const file of files) {
      const argv = { ...given, ...own, ...quiet, _: [file], ...(pattern && { testNamePattern: pattern }) }
      const { results } = await runCLI(argv, given.projects ?? [process.cwd()])
      for (const { testResults, testExecError, failureMessage } of results.testResults) {
        for (const { ancestorTitles, title, status, failureMessages } of testResults)
          reading.tests.push({
            name: [...ancestorTitles, title].join(' > '),
            file,
            status: ['passed', 'failed'].includes(status) ? status : 'skipped',
            message: failureMessages.join('\n\n'),
          })
        if (testExecError)
          reading.loadErrors.push({ file, message: failureMessage ?? report.describe(testExecError) })
      }
      if (bail && results.numFailedTestSuites > 0) break
    }
    return reading
  }
}
