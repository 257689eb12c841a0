// Where trouble is likeliest.
import { posix } from 'node:path'
import type { CheckResult } from '../../../core/check.ts'
import { type Finding, severities } from '../../../core/finding.ts'
import type { Suspect } from '../../../core/ports.ts'
import type { SourceFile } from '../../../core/project.ts'
import { isTestFile } from '../../../runners/test-files.ts'
import { failuresOf, isFailing } from '../failures.ts'
import type { ToolContext } from '../tool-context.ts'

/** Files, likeliest first, each with its likeliest lines. */
export type Leads = Map<string, number[]>

/** Files of the project that a text names, with the lines that it names in each, in order of appearance. */
function placesIn(text: string, known: ReadonlySet<string>): Map<string, number[]> {
  const places = new Map<string, number[]>()
  for (const [, found = '', line] of text.matchAll(
    /(?<![\w@./\\-])([\w@./\\-]+\.\w+)(?:(?::|", line )(\d+))?/g,
  )) {
    const path = found.replaceAll('\\', '/').replace(/^\.\//, '')
    if (known.has(path)) places.set(path, [...(places.get(path) ?? []), ...(line ? [Number(line)] : [])])
  }
  return places
}

function importsOf(path: string, text: string, known: ReadonlySet<string>): string[] {
  return [...text.matchAll(/(?:from|import|require)\s*\(?\s*['"](\.[^'"]*)['"]/g)].flatMap(
    ([, specifier = '']) => {
      const target = posix.join(posix.dirname(path), specifier)
      const stems = [target.replace(/\.[cm]?js$/, ''), posix.join(target, 'index')]
      const spellings = stems.flatMap((stem) =>
        ['js', 'ts', 'jsx', 'tsx', 'mjs', 'cjs'].map((end) => `${stem}.${end}`),
      )
      return [target, ...spellings].find((candidate) => known.has(candidate)) ?? []
    },
  )
}

const TESTS_FOLLOWED = 10
const CASES_SHOWN = 2
/** A case's body lies below its title, and an excerpt reaches to both sides. */
const INTO_THE_CASE = 8

/** For a runner that gives no line: where the file has the titles of its first failing tests. */
function linesOfFailing({ tests }: CheckResult, path: string, text: string): number[] {
  const lines = text.split('\n')
  const failing = tests.filter(({ file, status }) => file === path && status === 'failed')
  return failing.slice(0, CASES_SHOWN).flatMap(({ name }) => {
    const titles = name.replace(/\[.*\]$/, '').split(/ > |::/)
    // Each title is sought below its group's, since groups may have cases of the same name.
    const at = titles.reduce((from, title) => {
      const found = lines.findIndex((line, index) => index >= from && line.includes(title))
      return found === -1 ? from : found
    }, -1)
    return at === -1 ? [] : Math.min(at + 1 + INTO_THE_CASE, lines.length)
  })
}

/** What the failing tests point at: lines in their stacks, suspects, what they import, and then themselves. */
export async function leadsFromFailures(
  { editSession, masker, view }: ToolContext,
  suspects: readonly Suspect[],
): Promise<Leads> {
  const tests = editSession.currentTests()
  const leads: Leads = new Map()
  if (!isFailing(tests)) return leads
  const add = (path: string, lines: number[]) =>
    leads.set(path, [...new Set([...(leads.get(path) ?? []), ...lines])])
  const known = new Set(await editSession.workspace.list())
  const named = [...placesIn((await failuresOf(tests, editSession, masker)).join('\n'), known)]
  const failingFiles = named.filter(([path]) => isTestFile(path)).slice(0, TESTS_FOLLOWED)

  for (const [path, lines] of named) if (!isTestFile(path)) add(path, lines.slice(0, 3))
  for (const { path, line } of suspects.toSorted((a, b) => b.score - a.score)) add(path, [line])
  for (const [path] of failingFiles) {
    const imported = importsOf(path, (await view.readIfPossible(path))?.text ?? '', known)
    for (const source of imported) if (!isTestFile(source)) add(source, [])
  }
  for (const [path, lines] of failingFiles) {
    const text = lines.length > 0 ? '' : ((await view.readIfPossible(path))?.text ?? '')
    add(path, [...lines, ...linesOfFailing(tests, path, text)])
  }
  return leads
}

const isCode = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|php|cs|c|cc|cpp|swift|sh|sql|html?)$/i
const isSensitive = /auth|login|session|token|passw|crypt|pay|admin|upload|route|server|api|query|exec/i

/** Files that rank alike stay in the order of their paths, so a batch holds neighbours. */
export function likeliestFirst(
  files: readonly SourceFile[],
  leads: Leads,
  findings: readonly Finding[],
): SourceFile[] {
  const worst = new Map<string, number>()
  for (const { path, severity } of findings) {
    worst.set(path, Math.max(worst.get(path) ?? 0, severities.indexOf(severity) + 1))
  }
  const rank = ({ path }: SourceFile) => {
    const kind = isTestFile(path) ? 1 : isCode.test(path) ? 2 + Number(isSensitive.test(path)) : 0
    return (leads.has(path) ? 100 : 0) + (worst.get(path) ?? 0) * 10 + kind
  }
  const ranked = files.map((file) => ({ file, rank: rank(file) }))
  return ranked
    .sort((a, b) => b.rank - a.rank || (a.file.path < b.file.path ? -1 : 1))
    .map(({ file }) => file)
}
