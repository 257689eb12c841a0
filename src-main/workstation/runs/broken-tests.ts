import { posix } from 'node:path'
import { textOf } from '../../core/bytes.ts'
import { testCheckOf, type TestResult } from '../../core/check.ts'
import { describeFault } from '../../core/faults.ts'
import { findingId } from '../../core/finding-id.ts'
import type { Scope } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { count } from '../../core/words.ts'
import { readProjectFile } from '../../project/files.ts'
import { findBase } from '../../project/work/base.ts'
import { readWork } from '../../project/work/read.ts'
import { type ProofSessionOptions, withProofSession } from '../proof-session.ts'
import type { ActiveRun } from './active-run.ts'
import { isShownByLine } from './tool-findings.ts'

const RULE = 'broken-test'
const DETAIL_CHARACTERS = 1000

type Options = Pick<ProofSessionOptions, 'signal' | 'testCommand'>

/** Where a test is: the line with its name, or where a runner gives only its package, the place in its message. */
async function placeOf(
  root: string,
  { name, file, message = '' }: Pick<TestResult, 'name' | 'file' | 'message'>,
) {
  const read = (path: string) => readProjectFile(root, path).catch(() => null)
  const bytes = file === null ? null : await read(file)
  if (file !== null && bytes) {
    const own = name.split(/ > |::/).at(-1)!
    return {
      path: file,
      line:
        textOf(bytes)
          .split('\n')
          .findIndex((line) => line.includes(own)) + 1 || 1,
    }
  }
  for (const [, named, line] of message.slice(0, DETAIL_CHARACTERS).matchAll(/([\w./-]+\.\w+):([1-9]\d*)/g))
    for (const path of [posix.join(file ?? '', named!), posix.normalize(named!)])
      if (await read(path)) return { path, line: Number(line) }
  return null
}

async function findBroken(run: ActiveRun, since: string | undefined, options: Options): Promise<string[]> {
  const { context, project } = run
  const old = await findBase(project.path, since ? 'since' : 'uncommitted', since)
  const { edits, toOld, toNew } = await readWork(project.path, old)
  if (!edits[0]) return []
  run.progress({
    phase: 'prove',
    label: `Running the checks on ${old.base.name}, to see what the edits broke`,
  })
  const { verdict, checks } = await withProofSession(
    context,
    project,
    { ...options, ownCode: true, base: toOld, runId: run.state.id, note: (activity) => run.note(activity) },
    (session) => session.prove(toOld, toNew),
  )
  const add = async (name: string, file: string | null, message: string, why: string, changeId?: string) => {
    const place = await placeOf(project.path, { name, file, message: why })
    const { path, line } = place ?? { path: edits[0]!.path, line: 1 }
    run.addFinding({
      id: findingId(path, RULE, message),
      path,
      line,
      column: 1,
      endLine: line,
      endColumn: 1,
      rule: RULE,
      category: 'bug',
      severity: 'high',
      message,
      why: why.slice(0, DETAIL_CHARACTERS),
      source: 'tests',
      ...(changeId && { changeId }),
    })
  }
  const [regressed, added] = [new Set(verdict.regressed), new Set(verdict.added)]
  const tests = testCheckOf(checks)
  const broken = (tests?.tests ?? []).filter(
    ({ id, status }) => regressed.has(id) || (added.has(id) && status === 'failed'),
  )
  for (const { id, name, file, message } of broken) {
    const fix = run.state.changes.find(
      ({ status, evidence }) => status !== 'skipped' && evidence?.verdict.fixed.includes(id),
    )
    const what = regressed.has(id)
      ? `passes on ${old.base.name} and fails with these edits`
      : 'is new, and fails'
    await add(name, file, `"${name}" ${what}`, message ?? 'The test gave no message.', fix?.id)
  }
  for (const fault of verdict.faults.filter((each) => !isShownByLine(each, checks, run.state.findings))) {
    const file = 'file' in fault ? fault.file : null
    const error = tests?.loadErrors.find((each) => each.file === file)
    const output = checks
      .find(({ kind }) => 'check' in fault && kind === fault.check)
      ?.output.slice(-DETAIL_CHARACTERS)
    await add(
      '',
      file,
      describeFault(fault),
      output || error?.message || `That is not so on ${old.base.name}.`,
    )
  }
  await run.applyDismissals()
  return broken.length > 0 ? [`The edits broke ${count(broken.length, 'test')}.`] : []
}

/** In a review of someone's edits, makes a finding of each failure that the old code does not have. Gives remarks. */
export async function reportBrokenTests(run: ActiveRun, scope: Scope, options: Options): Promise<string[]> {
  const ofEdits = scope.kind === 'uncommitted' || scope.kind === 'since'
  if (!ofEdits || !run.project.trusted || run.state.testCheck?.outcome === 'passed') return []
  try {
    return await findBroken(run, scope.kind === 'since' ? scope.ref : undefined, options)
  } catch (error) {
    if (!(error instanceof Refusal) || options.signal.aborted) throw error
    return [`Which tests the edits broke is not known. ${error.message}`]
  }
}
