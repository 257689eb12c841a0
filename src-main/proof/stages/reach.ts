import type { NotRun } from '../../core/ports.ts'
import { firstFew } from '../../core/words.ts'
import { passed, type StageInput } from './stage.ts'

export interface ReachFindings {
  /** Changed files whose suite did not run. */
  notRun: NotRun[]
  /** Changed files that only failing tests reach, so that nothing in them could have been seen to break. */
  onlyFailing: NotRun[]
}

export async function reachStage({ checks, after, newResults, edits }: StageInput): Promise<ReachFindings> {
  const { runner, workspace } = checks.setup
  const changed = edits.split.code.filter(({ next }) => next !== null).map(({ path }) => path)
  if (changed.length === 0) return { notRun: [], onlyFailing: [] }
  await checks.show(after)
  const notRun = newResults.partial ? [] : await runner.notRun(workspace, newResults, changed)
  const working = new Set(newResults.tests.filter(passed).map(({ file }) => file))
  const failing = new Set(
    [...newResults.tests.filter(({ status }) => status === 'failed'), ...newResults.loadErrors].map(
      ({ file }) => file,
    ),
  )
  if (failing.isSubsetOf(working)) return { notRun, onlyFailing: [] }
  const onlyFailing = [...(await runner.testsReaching(workspace, changed))].flatMap(([path, files]) => {
    const didNotWork = files.some((file) => failing.has(file)) && !files.some((file) => working.has(file))
    const reason = `No test that reaches ${path} passes, with or without this change: ${firstFew(files.filter((file) => failing.has(file)))}.`
    return didNotWork ? [{ path, reason }] : []
  })
  return { notRun, onlyFailing }
}
