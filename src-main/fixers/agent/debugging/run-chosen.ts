import { type CheckResult, couldNotRun, type TestResult } from '../../../core/check.ts'
import { count, firstFew } from '../../../core/words.ts'
import { isOnlyTests } from '../../edit-guards.ts'
import { failuresOf, MOST_OUTPUT_TOKENS, tidy } from '../failures.ts'
import { clip } from '../tokens.ts'
import type { ToolContext } from '../tool-context.ts'
import { Mistake, type ToolResult } from '../tools/tool.ts'
import type { ChosenTests } from './choose-tests.ts'
import { RED_ON_PURPOSE } from './red-on-purpose.ts'

/** What runners print of tests that went well, and of themselves. */
const routine =
  /^(\s*[✔✓√ℹ﹣↓○] .*|TAP version \d+|ok \d+ .*|test .* \.\.\. (ok|ignored)|test result: ok.*|running \d+ tests?|\s+(Compiling|Finished|Running|Doc-tests) .*|> .+@.+|\s*(Start at|Duration|Time:|Snapshots:) .*|(ok|\?) +\t.*|testing: warning: .*|[.sxFE]+ +\[ *\d+%\])\n/gm

const ran = ({ tests }: CheckResult) => tests.filter(({ status }) => status !== 'skipped')

async function run({ editSession, modelSession }: ToolContext, { files, cases }: ChosenTests) {
  const { checks, workspace } = editSession
  if (!checks.test)
    throw new Mistake('no test command', 'The project has no tests that can run. Go on without them.')
  const only = (selection: { testFiles: string[]; cases?: TestResult[] }) =>
    checks.run('test', workspace, {
      signal: modelSession.signal,
      debugging: true,
      only: { changedFiles: [], ...selection },
    })
  const byCase = cases.length > 0 ? await only({ testFiles: [], cases }) : null
  // A runner may spell a case's name otherwise than its source does.
  const missed = !byCase || (ran(byCase).length === 0 && byCase.loadErrors.length === 0 && !byCase.problem)
  const testFiles = [...new Set([...files, ...cases.flatMap(({ file }) => file ?? [])])]
  const result = missed && testFiles.length > 0 ? await only({ testFiles }) : byCase!
  modelSession.signal.throwIfAborted()
  return result
}

async function nextStep({ editSession, drafter }: ToolContext, result: CheckResult): Promise<string> {
  if (drafter.pinsBehaviour) return ''
  const open = await editSession.openEdits()
  const before = new Map(editSession.currentTests()?.tests.map(({ id, status }) => [id, status]))
  const failed = result.tests.filter(({ status }) => status === 'failed')
  const isUnfixed = open.every(isOnlyTests)
  if (result.outcome === 'passed' && ran(result).length > 0 && open.length > 0) {
    if (!isUnfixed) return 'If the work is done, call finish_change.'
    return ran(result).some(({ id }) => !before.has(id))
      ? 'Your new test passes with no fix, so it shows no bug. If it was meant to, try another input.'
      : ''
  }
  if (isUnfixed && failed.some(({ id }) => before.get(id) === 'passed'))
    return 'This run hides credential files and git history, which a test may need. finish_change does not.'
  if (!isUnfixed || open.length === 0) return ''
  const crashedBefore = new Set(editSession.currentTests()?.loadErrors.map(({ file }) => file))
  if (result.loadErrors.some(({ file }) => crashedBefore.has(file)))
    return 'The tests crashed before yours was added too, so yours may not have run. Fix the cause of that crash first.'
  if (result.loadErrors.length > 0)
    return 'The test file does not load. If your test is at fault, correct it with edit_file.'
  return failed.some(({ id }) => !before.has(id)) ? RED_ON_PURPOSE : ''
}

function summaryOf(result: CheckResult): string {
  if (result.problem || couldNotRun(result)) return result.problem ?? 'The tests could not run.'
  if (result.framework === 'exit-code')
    return `The test command ${result.outcome}. It can't run one test alone.`
  const { failed = [], passed = [] } = Object.groupBy(result.tests, ({ status }) => status)
  if (failed.length + passed.length === 0) return 'No test ran.'
  const names = failed.length > 0 ? `: ${firstFew(failed.map(({ name }) => name))}` : ''
  return `${passed.length} passed, ${failed.length} failed${names}.`
}

/** Runs some tests alone, and tells what they printed. */
export async function runChosen(
  context: ToolContext,
  chosen: ChosenTests,
  room: number,
): Promise<ToolResult> {
  const { editSession, masker } = context
  const result = await run(context, chosen)
  if ((await editSession.openEdits()).every(isOnlyTests))
    for (const { name, status } of result.tests)
      if (status === 'failed') context.findings.reproductions.add(name)
  const printed = (await tidy(`${result.output}\n`.replace(routine, ''), editSession, masker)).replace(
    /([=_\-⎯])\1{3,}/g,
    '$1$1$1',
  )
  // A terse reporter prints no reason for a failure.
  const isExplained = ({ message }: TestResult) =>
    message?.split('\n').some((line) => line.trim() && result.output.includes(line.trim().slice(-40))) ?? true
  const unexplained = result.tests.filter((test) => test.status === 'failed' && !isExplained(test))
  const reasons =
    unexplained.length > 0 ? await failuresOf({ ...result, tests: unexplained }, editSession, masker) : []
  const parts = [
    clip([printed, ...reasons].join('\n'), Math.min(room - 100, MOST_OUTPUT_TOKENS)),
    await masker.mask(summaryOf(result)),
    await nextStep(context, result),
  ]
  return {
    text: parts.filter(Boolean).join('\n'),
    detail: `${count(ran(result).length, 'test')}, ${result.outcome}`,
  }
}
