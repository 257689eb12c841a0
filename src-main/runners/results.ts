import { isAbsolute } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { CheckResult, TestResult } from '../core/check.ts'
import { pathInside } from '../platform/files.ts'
import { plainText } from '../sandbox/output.ts'
import type { Reading } from './reading.ts'
import { runnersIn } from './registry.ts'
import { type FailedStep, isLint, runsTests } from './steps.ts'
import { escapeRegExp } from './text.ts'

/** Makes the paths and file URLs under `roots` relative, in any text. */
export function pathShortener(roots: string[]): (text: string) => string {
  const forms = roots.flatMap((root) => [pathToFileURL(root).href, `file://${root}`, root])
  const literals = forms.map(escapeRegExp)
  const pattern = new RegExp(`(?<![\\w./-])(?:${literals.join('|')})(?:([\\\\/])|(?![\\w.-]))`, 'g')
  return (text) => text.replace(pattern, (_, separator) => (separator ? '' : '.'))
}

const noise = /^\s+at .*(node:internal|node:async_hooks|node:events|resources[\\/]runners[\\/]).*\n?/gm

/** The end of the output, which is where a crash explains itself. */
const outputTail = (output: string): string => output.trim().split('\n').slice(-40).join('\n').slice(-4000)

const hasFailure = ({ tests, loadErrors, cutShort }: Reading) =>
  cutShort || loadErrors.length > 0 || tests.some(({ status }) => status === 'failed')

/** The steps that failed for some other reason than a failure that a runner reported. */
function unexplainedSteps(steps: FailedStep[], readings: Reading[]): FailedStep[] {
  const failing = readings.filter((reading) => hasFailure(reading) && reading.exitCode === undefined)
  const named = new Set(steps.flatMap(({ command }) => runnersIn(command)).map(({ id }) => id))
  const isExplained = ({ command }: FailedStep) => {
    const called = runnersIn(command)
    if (called.length > 0) return failing.some(({ framework }) => called.some(({ id }) => id === framework))
    // A step such as `make test` may have any runner behind it.
    return !isLint(command) && failing.some(({ framework }) => !named.has(framework))
  }
  return steps.filter((step) => !isExplained(step))
}

/** Merges the readings into one result that does not depend on where the workspace is. */
export function mergeReadings(
  readings: Reading[],
  {
    roots,
    exitCode,
    output,
    steps = [],
  }: { roots: string[]; exitCode: number | null; output: string; steps?: FailedStep[] },
): Pick<CheckResult, 'tests' | 'loadErrors' | 'failedSteps'> {
  const places = new Map<string, string>()
  const relative = (file: string | null) => {
    if (file === null || !isAbsolute(file)) return file
    const place = places.get(file) ?? roots.map((root) => pathInside(root, file)).find(Boolean) ?? file
    places.set(file, place)
    return place
  }
  const shorten = pathShortener(roots)
  const tidy = (message: string) => shorten(plainText(message).replace(noise, '')).trim()
  const uses = new Map<string, number>()

  const tests = readings
    .flatMap((reading) => reading.tests)
    .map(({ scope, status, message, ...test }): TestResult => {
      const file = relative(test.file)
      const name = shorten(test.name)
      const place = scope ?? file
      // Go calls the package at the top of a module ".".
      const base = place && place !== '.' ? `${place} > ${name}` : name
      const use = (uses.get(base) ?? 0) + 1
      uses.set(base, use)
      const explanation = status === 'failed' && message ? { message: tidy(message) } : {}
      return { id: use === 1 ? base : `${base} (#${use})`, name, file, status, ...explanation }
    })

  const loadErrors = readings
    .flatMap((reading) => reading.loadErrors)
    .map(({ file, message }) => ({ file: relative(file), message: tidy(message) }))
  const nameOf = ({ command, folder }: FailedStep) => {
    const place = folder && roots.map((root) => pathInside(root, folder)).find(Boolean)
    return `${runnersIn(command)[0]?.id ?? shorten(command)}${place ? ` (in ${place})` : ''}`
  }
  // A step that runs tests may have hidden some. Any other says nothing about them.
  const hides = ({ command }: FailedStep) => runsTests(command) && !isLint(command)
  const stray = unexplainedSteps(steps, readings)
  const hiding = stray.filter(hides).map(nameOf)
  // A runner may fail with no failing test, as for too little coverage.
  const quiet = readings.filter((reading) => reading.exitCode && !hasFailure(reading))
  const failedSteps = [
    ...new Set([
      ...stray.filter((step) => !hides(step)).map(nameOf),
      ...quiet.map(({ framework }) => framework),
    ]),
  ]
  const unexplained = exitCode !== 0 && !readings.some(hasFailure) && failedSteps.length === 0
  const blameRunner = (what: string) =>
    loadErrors.push({ file: null, message: `${what}\n${tidy(outputTail(output))}`.trim() })
  if (readings.some(({ cutShort }) => cutShort)) blameRunner('The tests ended before all had reported.')
  else if (hiding.length > 0) blameRunner(`${hiding.join(', ')} failed, and no test explains it.`)
  else if (unexplained) blameRunner('The command failed although no test did.')
  return { tests, loadErrors, ...(failedSteps.length > 0 && { failedSteps }) }
}
