import { posix } from 'node:path'
import { callText } from '../../core/behaviour.ts'
import { isText } from '../../core/bytes.ts'
import { matchFileStyle } from '../../core/edits/text-edit.ts'
import type { Difference, Evidence } from '../../core/evidence.ts'
import { Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
import { withJavaScriptCase } from '../../languages/new-case/javascript.ts'
import type { PinnedCall } from '../../languages/new-case/new-case.ts'
import { withPythonCase } from '../../languages/new-case/python.ts'
import { languageOf, tokensOf } from '../../languages/tokens.ts'
import type { FileState } from '../../project/files.ts'
import { isTestFile } from '../../runners/test-files.ts'

type Read = (path: string) => Promise<FileState | null>

function pinnedCall(difference: Difference): PinnedCall {
  const { call, path } = difference
  const cannot = (why: string) => new Refusal('invalid', `${callText(difference)} can't be kept: ${why}.`)
  if (!call) throw cannot('a test could not import and call it')
  if (call.arguments === undefined) throw cannot("its arguments can't be written out as source")
  if (call.returns === undefined && !call.throws)
    throw cannot('what differs is neither a result that can be written out, nor the type of an error')
  return { ...call, arguments: call.arguments, path }
}

/** The files of tests in the function's language, those that ran its file or are named after it first. */
function testFilesFor({ verdict, checks }: Evidence, path: string): string[] {
  const ran = new Set(verdict.coverage?.runBy.flatMap((range) => (range.path === path ? range.tests : [])))
  const scores = new Map<string, number>()
  for (const { id, file, status } of checks.flatMap(({ tests }) => tests)) {
    if (!file || status !== 'passed' || !isTestFile(file) || languageOf(file) !== languageOf(path)) continue
    const isNamesake = posix.basename(file).includes(posix.parse(path).name)
    const score = 2 * Number(ran.has(id) || ran.has(file)) + Number(isNamesake)
    scores.set(file, Math.max(score, scores.get(file) ?? 0))
  }
  return [...scores].sort(([, a], [, b]) => b - a).map(([file]) => file)
}

async function pythonModule(path: string, read: Read): Promise<string> {
  let top = posix.dirname(path)
  while (top !== '.' && (await read(`${top}/__init__.py`))) top = posix.dirname(top)
  const dotted = (within: string) => within.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.')
  return dotted(posix.relative(top, path))
}

/** The edit that adds a case for this call to the file of tests that suits it best. */
export async function testFor(difference: Difference, evidence: Evidence, read: Read): Promise<FileEdit> {
  const call = pinnedCall(difference)
  for (const path of testFilesFor(evidence, call.path)) {
    const found = await read(path)
    if (!found || !isText(found.bytes)) continue
    const { bytes: base, mode } = found
    const text = new TextDecoder().decode(base).replaceAll('\r\n', '\n')
    const tokens = tokensOf(path, text)
    if (!tokens) continue
    const file = { path, text, tokens }
    const written =
      call.module === 'python'
        ? withPythonCase(file, call, await pythonModule(call.path, read))
        : withJavaScriptCase(file, call)
    if (written) return { path, base, next: matchFileStyle(base, written), baseMode: mode, mode }
  }
  throw new Refusal('not_found', 'No file of tests has a case that the new one could take after.')
}
