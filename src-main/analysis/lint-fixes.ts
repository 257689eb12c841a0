import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { bytesOf, isText, sha256, textOf } from '../core/bytes.ts'
import type { Finding } from '../core/finding.ts'
import type { FileEdit } from '../core/revision.ts'
import type { Analyses } from './analyse.worker.ts'
import type { Replacement } from './problem.ts'
import { pythonFixTitles } from './python/fixes.ts'
import { safeFixes } from './safe-fixes.ts'

export interface LintFix {
  title: string
  reason: string
  findingIds: string[]
  edits: FileEdit[]
}

async function fixFile(root: string, path: string, findings: Finding[], analyses: Analyses) {
  const analysis = analyses.get(path)
  const base = await readFile(join(root, path)).catch(() => null)
  if (!base || !isText(base) || sha256(base) !== analysis?.hash) return []
  let text = textOf(base)
  const bom = text.startsWith('\uFEFF') ? 1 : 0
  const findingIds: string[] = []
  let last: Replacement | undefined
  for (const { id } of findings.toSorted((a, b) => b.line - a.line || b.column - a.column)) {
    const replacement = analysis.replacements[id]
    // One edit may fix several findings, as making a string raw does.
    if (replacement && isDeepStrictEqual(replacement, last)) findingIds.unshift(id)
    if (!replacement || isDeepStrictEqual(replacement, last) || (last && replacement.end > last.start))
      continue
    text = text.slice(0, bom + replacement.start) + replacement.text + text.slice(bom + replacement.end)
    findingIds.unshift(id)
    last = replacement
  }
  const mode = (await stat(join(root, path))).mode & 0o777
  return [{ findingIds, edit: { path, base, next: bytesOf(text), baseMode: mode, mode } }]
}

/** One fix for each rule, so that each is proved alone. */
export async function lintFixes(root: string, findings: Finding[], analyses: Analyses): Promise<LintFix[]> {
  const fixable = findings.filter(({ path, id }) => analyses.get(path)?.replacements[id])
  const fixes: LintFix[] = []
  for (const [rule, ofRule] of Map.groupBy(fixable, (finding) => finding.rule)) {
    const fixed = []
    for (const [path, ofFile] of Map.groupBy(ofRule, (finding) => finding.path))
      fixed.push(...(await fixFile(root, path, ofFile, analyses)))
    if (fixed.length === 0) continue
    fixes.push({
      title: safeFixes[rule]?.title ?? pythonFixTitles[rule] ?? rule,
      reason: ofRule[0]?.why ?? '',
      findingIds: fixed.flatMap(({ findingIds }) => findingIds),
      edits: fixed.map(({ edit }) => edit),
    })
  }
  return fixes
}
