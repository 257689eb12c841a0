import { join } from 'node:path'
import { findingId } from '../../core/finding-id.ts'
import { type Finding, worstFirst } from '../../core/finding.ts'
import { readText } from '../../platform/files.ts'
import { findSecrets } from '../../secrets/find-secrets.ts'
import { hiderOf, MAX_MESSAGE_LENGTH } from '../analyse-file.ts'
import { roleOf } from '../file-kinds.ts'
import { catalogue } from '../rules/catalogue.ts'
import { builtInName, type ToolReport } from './recognise.ts'
import { unreported } from './same-problem.ts'

const missingImport = /^(mypy\/import(-not-found)?|pyright\/reportMissingImports)$/

/** A package that is not installed here is no fault of the code. A module of the project's own that is missing is. */
function isAboutInstall({ rule, message }: ToolReport, paths: readonly string[]): boolean {
  const top = missingImport.test(rule) && /"(\w+)[\w.]*"/.exec(message)?.[1]
  return !!top && !paths.some((path) => `/${path}`.includes(`/${top}/`) && path.endsWith('.py'))
}

/** As for built-in findings, an id comes from the line's text, so neither its number nor the wording counts. */
async function findingsIn(root: string, path: string, reports: ToolReport[]): Promise<Finding[]> {
  const text = (await readText(join(root, path))) ?? ''
  const [hide, lines] = [hiderOf(await findSecrets(text, path), text), text.split('\n')]
  const occurrences = new Map<string, number>()
  return reports
    .toSorted((a, b) => a.line - b.line || a.column - b.column)
    .map((report) => {
      const { rule, line, column, source, message } = report
      const written = (lines[line - 1] ?? '').trimEnd()
      const lineText = hide(written).trim()
      const occurrence = occurrences.get(rule + lineText) ?? 0
      occurrences.set(rule + lineText, occurrence + 1)
      return {
        ...report,
        id: findingId(path, rule, lineText, occurrence),
        endLine: line,
        endColumn: Math.max(column, written.length) + 1,
        message: hide(message).slice(0, MAX_MESSAGE_LENGTH),
        why:
          catalogue[builtInName(rule)]?.why ??
          `The project checks its code with ${source}, which reports this.`,
      }
    })
}

/** Findings for what the project's own tools report in the files of `scope`, beyond the `known` ones. */
export async function toolFindings(
  root: string,
  reports: ToolReport[],
  {
    scope,
    paths,
    known,
  }: { scope: ReadonlySet<string>; paths: readonly string[]; known: readonly Finding[] },
): Promise<Finding[]> {
  const wanted = reports.filter(
    (report) => scope.has(report.path) && roleOf(report.path) !== 'foreign' && !isAboutInstall(report, paths),
  )
  const findings: Finding[] = []
  // Numbered before any is dropped, so that an id does not depend on what another tool found.
  const distinct = new Map(wanted.map((report) => [JSON.stringify(report), report]))
  for (const [path, inFile] of Map.groupBy(distinct.values(), (report) => report.path))
    findings.push(...(await findingsIn(root, path, inFile)))
  const taken = new Set(known.map(({ id }) => id))
  const bySource = findings.toSorted((a, b) => worstFirst(a, b) || a.source.localeCompare(b.source))
  return unreported(bySource, known).filter(({ id }) => !taken.has(id))
}
