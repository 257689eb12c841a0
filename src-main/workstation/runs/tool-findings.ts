import { inReportOrder } from '../../analysis/analyse.ts'
import { toolFindings } from '../../analysis/project-tools/findings.ts'
import type { CheckResult } from '../../core/check.ts'
import type { Fault } from '../../core/evidence.ts'
import type { Finding } from '../../core/finding.ts'
import type { SourceFile } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import { wasCut } from '../../proof/errors/read-errors.ts'
import { toolReportsIn } from '../../proof/errors/tool-reports.ts'
import type { ActiveRun } from './active-run.ts'

/** Adds what the baseline's linters and type checkers said about `files`. `paths` are all that the project has. */
export async function addToolFindings(
  run: ActiveRun,
  files: readonly SourceFile[],
  checks: readonly CheckResult[],
  paths: string[],
): Promise<void> {
  const known = run.state.findings
  const scope = new Set(files.map(({ path }) => path))
  const found = await toolFindings(run.project.path, toolReportsIn(checks, new Set(paths)), {
    scope,
    paths,
    known,
  })
  if (found.length === 0) return
  run.update({ findings: [...known, ...found].sort(inReportOrder) })
  await run.applyDismissals()
  const tools = [...new Set(found.map(({ source }) => source))].join(', ')
  const isPartial = checks.some(({ kind, output }) => kind !== 'test' && wasCut(output))
  run.note({
    kind: 'step',
    outcome: 'ok',
    text: `Read the project's own checks (${tools}): ${count(found.length, 'finding')}`,
    ...(isPartial && { detail: 'They printed more than is kept, so some of their findings are missing.' }),
  })
}

/** Whether a check's new errors are findings already, each at its own line. */
export function isShownByLine(
  fault: Fault,
  checks: readonly CheckResult[],
  findings: readonly Finding[],
): boolean {
  if (fault.kind !== 'check-regressed' && fault.kind !== 'check-gained-errors') return false
  const places = new Set(findings.map(({ path, line }) => `${path}:${line}`))
  const failed = checks.filter(({ kind }) => kind === fault.check)
  const reports = toolReportsIn(failed, new Set(findings.map(({ path }) => path)))
  const errors =
    fault.kind === 'check-gained-errors'
      ? fault.errors
      : reports.map(({ path, line }) => ({ file: path, line }))
  return errors.length > 0 && errors.every(({ file, line }) => places.has(`${file}:${line}`))
}
