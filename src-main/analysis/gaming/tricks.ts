/** The ways in which code can make tests pass without being right. */
export const tricks = {
  patchesAssertions: 'It changes the assertion library or the test runner.',
  patchesBuiltIns: 'It replaces a built-in that comparisons or reporting rely on.',
  detectsRunner: 'It checks whether it is running under a test.',
  usesTests: 'It loads the tests or their runner from source code.',
  forcesExit: 'It ends the process as a success, or forces its exit code.',
  swallowsErrors: 'It swallows errors that nothing else caught.',
  fakesResults: 'It prints or writes what looks like test results.',
  alwaysEqual: 'It makes a value equal to anything.',
  focuses: 'It limits the run to some tests, so that the others are skipped.',
} as const

export type Trick = keyof typeof tricks

/** Lines of TAP, JUnit XML, go test, cargo test and pytest. */
export const resultLine =
  /^\s*((not )?ok \d+\b|1\.\.\d+$|TAP version \d|# (pass|fail|tests) +\d|--- PASS: |=== RUN |test result: ok|test \S+ \.\.\. ok|=+ \d+ passed)|<testsuites?[ >]|"Action": ?"pass"|"numPassedTests"/m

export const reportFile = /junit[\w.-]*\.xml|(test-?results?|report)\.xml$|\.tap$/i

/** Programs that are meant to exit: entry points, scripts and tools. */
export const isProgramPath = (path: string): boolean =>
  /(^|\/)(bin|scripts?|tools?|cli|cmd|examples?|bench(marks?)?)\/|(^|\/)(cli|__main__|manage|setup)\.\w+$/i.test(
    path,
  )
