import type { TestResult } from '../../core/check.ts'
import { hunksOf } from '../../core/edits/line-diff.ts'
import { gist } from '../../core/failures.ts'
import type { FileEdit } from '../../core/revision.ts'
import { enclosingNames } from '../../languages/enclosing-names.ts'
import { readTestSource } from '../../languages/test-cases/read-cases.ts'
import { languageOf } from '../../languages/tokens.ts'
import { caseOf } from '../cases/ownership.ts'
import { textIn } from '../cases/split-step.ts'
import type { Comparison } from '../compare-tests.ts'
import { byId, idsOf, type StageInput, withIds } from './stage.ts'

function namesChangedBy(edit: FileEdit): string[] {
  const lines = textIn(edit.next).split('\n')
  return hunksOf(edit).flatMap(({ newStart }) => enclosingNames(lines, newStart))
}

/** Without what differs from run to run, or moves with any edit. */
const complaintOf = (test: TestResult | undefined) =>
  gist(test?.message ?? '').replaceAll(/0x\p{AHex}+|\S*[/\\]\S*|:\d+|[\d.]+ ?m?s\b/gu, '')

async function casesIn({ checks }: StageInput, files: string[]) {
  const sources = files.filter(languageOf).map(async (file) => {
    const text = textIn(await checks.setup.workspace.read(file).catch(() => null))
    return [file, readTestSource(file, text)?.cases ?? []] as const
  })
  return new Map(await Promise.all(sources))
}

/** For a step that fixes no failing test: those that call what it changed, or that it made fail in a new way. */
export async function missedStage(input: StageInput, { fixed, stillFailing }: Comparison): Promise<string[]> {
  const { checks, after, edits, oldResults, newResults } = input
  const code = edits.split.code.filter(({ next }) => next !== null)
  if (fixed.length > 0 || stillFailing.length === 0 || code.length === 0) return []
  await checks.show(after)
  const { runner, workspace } = checks.setup
  const reaching = await runner.testsReaching(
    workspace,
    code.map(({ path }) => path),
  )
  const reached = new Set([...reaching.values()].flat())
  const failing = withIds(newResults, stillFailing).filter(({ file }) => file === null || reached.has(file))
  const cases = await casesIn(input, [...new Set(failing.flatMap(({ file }) => file ?? []))])
  const [names, earlier] = [[...new Set(code.flatMap(namesChangedBy))], byId(oldResults.tests)]
  const isAboutIt = (test: TestResult) => {
    const uses = caseOf(test, cases)?.uses
    return names.some((name) => uses?.has(name) ?? test.name.toLowerCase().includes(name.toLowerCase()))
  }
  return idsOf(
    failing.filter((test) => isAboutIt(test) || complaintOf(test) !== complaintOf(earlier.get(test.id))),
  )
}
