import type { CheckResult, TestResult } from '../../core/check.ts'

export type Outcome =
  /** `test` is null when the tests hung, or a file of them crashed as it loaded. */
  | { is: 'caught'; test: string | null }
  | { is: 'survived' }
  /** It did not compile, or the run says nothing about it. */
  | { is: 'void' }

/** What ran a line. `tests` is null when more than single tests did, so that whole files must run. */
export interface Covering {
  /** Empty when the runner names no files, and everything must run. */
  files: string[]
  tests: TestResult[] | null
}

const compilerSays = /\b(TS\d{4}|COMPILATION ERROR|Transform failed)\b|error\[E\d+\]|Couldn't compile/
/** Code may also throw a SyntaxError of its own, as a parser does. These come from reading the code. */
const interpreterSays =
  /File ".*", line \d+\n(.*\n){1,3}(E +)?(Syntax|Indentation|Tab)Error|SyntaxError: (Unexpected (?!.*JSON)|.*(export named|already been declared))/

const crash = /^\s+at .+:\d+|^Traceback |^E {3}\w|^panic: |^fatal error: |overflowed its stack/m

export const saysNotCompiled = (message = ''): boolean =>
  compilerSays.test(message) || interpreterSays.test(message)

/** The code compiled, and then threw while a test file loaded. */
export const crashedLoading = ({ loadErrors }: Pick<CheckResult, 'loadErrors'>): boolean =>
  loadErrors.some(({ message }) => crash.test(message)) &&
  !loadErrors.some(({ message }) => saysNotCompiled(message))
