import { access, mkdtemp, realpath, rm } from 'node:fs/promises'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { canonicalJson, sha256 } from '../core/bytes.ts'
import { type Finding, worstFirst } from '../core/finding.ts'
import type { Cache } from '../core/ports.ts'
import type { SourceFile } from '../core/project.ts'
import { messageOf, Refusal } from '../core/refusal.ts'
import { version } from '../core/version.ts'
import { count } from '../core/words.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import type { Analyses, analyseFiles } from './analyse.worker.ts'
import { isCss, isHtml, isLintedScript, isPython, roleOf } from './file-kinds.ts'
import { type LintFix, lintFixes } from './lint-fixes.ts'
import { withoutRuffIgnores } from './python/project-ignores.ts'
import { catalogue } from './rules/catalogue.ts'
import { oxlintRules } from './rules/oxlint-rules.ts'
import { ruffRules } from './rules/ruff-rules.ts'
import { cssRules, htmlRules } from './rules/web-rules.ts'

/** A name that this many files use without declaring it comes from a framework or a script tag. */
const FILES_FOR_A_GLOBAL = 3
/** Fewer files than this don't repay the start of another process. */
const FILES_FOR_A_CHILD = 500
const MAX_CHILDREN = 4

/** One entry holds a whole project, so a second review costs one read. A new release or rule starts afresh. */
const cacheKey = (root: string) => `analysis/${sha256(canonicalJson([root, version, catalogue]))}`

async function cached(cache: Cache, key: string): Promise<Analyses> {
  try {
    return new Map(JSON.parse((await cache.get(key)) ?? '[]'))
  } catch {
    return new Map()
  }
}

/** A file outside this review's scope still declares its globals, but only while it exists. */
async function forgetDeleted(root: string, analyses: Analyses, files: SourceFile[]): Promise<void> {
  const inScope = new Set(files.map(({ path }) => path))
  const others = [...analyses.keys()].filter((path) => !inScope.has(path))
  await Promise.all(others.map((path) => access(join(root, path)).catch(() => analyses.delete(path))))
}

async function analyseInChild(root: string, paths: string[], signal: AbortSignal): Promise<Analyses> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'countersign-analysis-')))
  const child = workerJobs<{ analyseFiles: typeof analyseFiles }>(
    import.meta.url,
    'analyse',
    'process',
  ).start()
  try {
    return await child.run('analyseFiles', [root, paths, scratch], signal)
  } catch (error) {
    signal.throwIfAborted()
    const next = 'Review a smaller folder, or list generated files in .gitignore.'
    throw new Refusal('unavailable', `Analysis stopped: ${messageOf(error)}. ${next}`, { cause: error })
  } finally {
    void child.release()
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}

function shares(paths: string[]): string[][] {
  const children = Math.min(availableParallelism(), MAX_CHILDREN, Math.ceil(paths.length / FILES_FOR_A_CHILD))
  return [...Map.groupBy(paths, (_, index) => index % children).values()]
}

/** Drops the undefined names that the project as a whole explains. */
function withoutProjectGlobals(findings: Finding[], analyses: Analyses): Finding[] {
  const all = [...analyses]
  const undefinedName = ({ rule, message }: Finding) =>
    rule === 'no-undef' ? /'(.+)'/.exec(message)?.[1] : undefined
  const users = Map.groupBy(
    all.flatMap(([, analysis]) => analysis.findings),
    undefinedName,
  )
  const declarers = Map.groupBy(
    all.flatMap(([path, { globals }]) =>
      globals.filter((name) => users.has(name)).map((name) => ({ name, path })),
    ),
    ({ name }) => name,
  )
  return findings.filter((finding) => {
    const name = undefinedName(finding)
    if (name === undefined) return true
    const isDeclared = declarers.get(name)?.some(({ path }) => path !== finding.path)
    return !isDeclared && (users.get(name)?.length ?? 0) < FILES_FOR_A_GLOBAL
  })
}

function whatWasChecked(paths: string[]): string[] {
  const own = paths.filter((path) => roleOf(path) !== 'foreign')
  const rules = (table: object) => count(Object.keys(table).length, 'rule')
  const kinds: [number, string, string][] = [
    [
      own.filter(isLintedScript).length,
      'JavaScript or TypeScript file',
      `for bugs, React, accessibility (oxlint, ${rules(oxlintRules)}) and injection`,
    ],
    [own.filter(isPython).length, 'Python file', `for bugs and security faults (ruff, ${rules(ruffRules)})`],
    [
      own.filter(isHtml).length,
      'HTML file',
      `for structure and accessibility (html-validate, ${rules(htmlRules)})`,
    ],
    [own.filter(isCss).length, 'CSS file', `for what browsers would drop (stylelint, ${rules(cssRules)})`],
    [paths.length, 'file', 'for keys, tokens and passwords (secretlint and assignments)'],
  ]
  return kinds
    .filter(([amount]) => amount > 0)
    .map(([amount, noun, what]) => `${count(amount, noun)} ${what}`)
}

export const inReportOrder = (a: Finding, b: Finding) =>
  worstFirst(a, b) || Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line

/** Findings and safe fixes without a model. It only reads `root`, and runs none of its code. */
export async function analyse(
  root: string,
  files: SourceFile[],
  { signal, cache }: { signal: AbortSignal; cache: Cache },
): Promise<{ findings: Finding[]; checked: string[]; fixes: LintFix[] }> {
  const key = cacheKey(root)
  const analyses = await cached(cache, key)
  await forgetDeleted(root, analyses, files)
  const changed = files.filter(({ path, hash }) => analyses.get(path)?.hash !== hash).map(({ path }) => path)
  if (changed.length > 0) {
    for (const path of changed) analyses.delete(path)
    const realRoot = await realpath(root)
    const parts = await Promise.all(shares(changed).map((paths) => analyseInChild(realRoot, paths, signal)))
    for (const [path, analysis] of parts.flatMap((part) => [...part])) analyses.set(path, analysis)
    await cache.set(key, JSON.stringify([...analyses]))
  }
  const paths = files.map(({ path }) => path).filter((path) => analyses.has(path))
  const found = paths.flatMap((path) => analyses.get(path)?.findings ?? [])
  const findings = (await withoutRuffIgnores(root, withoutProjectGlobals(found, analyses))).toSorted(
    inReportOrder,
  )
  return { findings, checked: whatWasChecked(paths), fixes: await lintFixes(root, findings, analyses) }
}
