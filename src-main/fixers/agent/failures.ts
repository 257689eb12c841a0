// What the checks measured, in words for the model.
import { pathToFileURL } from 'node:url'
import { type CheckResult, couldNotRun } from '../../core/check.ts'
import type { Masker, Trial, EditSession } from '../../core/ports.ts'
import { count } from '../../core/words.ts'
import { isRedOnPurpose } from './debugging/red-on-purpose.ts'
import { clip, thoseThatFit } from './tokens.ts'

export const isFailing = (tests: CheckResult | null): tests is CheckResult =>
  tests !== null && !couldNotRun(tests) && tests.outcome !== 'passed'

function describeTests(tests: CheckResult | null): string {
  if (!tests || couldNotRun(tests)) return tests?.problem ?? 'The project has no tests that can run.'
  if (tests.outcome === 'passed') return 'No test fails.'
  const failed = tests.tests.filter(({ status }) => status === 'failed').length
  return `Now ${failed > 0 ? count(failed, 'test fails', 'tests fail') : 'the test command fails'}.`
}

const foreignFrame = /^\s*at .*(node:|node_modules|<anonymous>\)$).*\n?/gm

/** Of what a command or a test printed. It is sent again at every later turn. */
export const MOST_OUTPUT_TOKENS = 2500

export function shortenPaths(text: string, { workspace: { root } }: EditSession): string {
  const prefixes = [`${pathToFileURL(root).href}/`, `${root}/`, `${root}\\`]
  return prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ''), text)
}

/** Masked, with paths relative to the project and without the runner's own stack frames. */
export async function tidy(text: string, editSession: EditSession, masker: Masker): Promise<string> {
  return shortenPaths(await masker.mask(text), editSession)
    .replace(foreignFrame, '')
    .replace(/\n\s*\n/g, '\n')
    .trim()
}

const MOST_FAILURES = 40

/** One entry for each failure, those in `first` before the rest. */
export async function failuresOf(
  check: CheckResult,
  editSession: EditSession,
  masker: Masker,
  first: string[] = [],
) {
  const failed = check.tests
    .filter(({ status }) => status === 'failed')
    .toSorted((a, b) => Number(first.includes(b.id)) - Number(first.includes(a.id)))
  const entries = [
    ...check.loadErrors.map(
      ({ file, message }) => `${file ?? 'The suite'} failed outside any test:\n${message}`,
    ),
    ...failed.map(({ name, file, message }) => `FAILED ${name}${file ? ` (${file})` : ''}\n${message ?? ''}`),
  ]
  const explained = check.loadErrors.length > 0 || failed.some(({ message }) => message)
  if (!explained) entries.push(`Output of \`${check.command}\`:\n${check.output}`)
  if (check.problem) entries.unshift(check.problem)
  return Promise.all(entries.slice(0, MOST_FAILURES).map((entry) => tidy(entry, editSession, masker)))
}

function listFailures(entries: readonly string[], tokens: number): string {
  const each = Math.max(tokens / entries.length, Math.min(tokens, 250)) - 5
  const shown = thoseThatFit(
    entries.map((entry) => clip(entry, each)),
    tokens,
  )
  const rest = entries.length - shown.length
  return [...shown, ...(rest > 0 ? ['More failures are left out.'] : [])].join('\n\n')
}

/** The verdict on the open edits, if there are any, and then whatever still fails. */
export async function describeChecks(
  trial: Trial | null,
  editSession: EditSession,
  masker: Masker,
  tokens: number,
) {
  const tests = trial ? trial.tests : editSession.currentTests()
  const regressed = trial?.verdict.proof === 'failing'
  const broken = [tests, ...(regressed ? trial.others : [])].filter(isFailing)
  const entries = await Promise.all(
    broken.map((check) => failuresOf(check, editSession, masker, trial?.verdict.regressed)),
  )
  const reasons = (await isRedOnPurpose(editSession, trial))
    ? ['Nothing broke.']
    : (trial?.verdict.reasons ?? [])
  return [...reasons, describeTests(tests), listFailures(entries.flat(), tokens)].join('\n').trim()
}
