// Faults to bury: slips in one line, and the project's own past bugs, brought back by reverting their fixes.
import { hash } from 'node:crypto'
import { languageOf } from '../../src-main/languages/tokens.ts'
import { isRunnerConfig, isTestFile } from '../../src-main/runners/test-files.ts'
import { git } from '../bench-replay/copy.ts'

/** Whole lines of a file that give way to others. They stand once in it, so any version shows where. */
export interface Swap {
  path: string
  from: string
  to: string
}

export interface Fault {
  kind: 'slip' | 'old bug'
  what: string
  swaps: Swap[]
}

const MOST_HUNKS = 4
const FIXES_WITHIN = 400

const slips: [RegExp, string][] = [
  [/ (==)(=?) /, ' !=$2 '],
  [/ (!=)(=?) /, ' ==$2 '],
  [/ < /, ' <= '],
  [/ > /, ' >= '],
  [/ <= /, ' < '],
  [/ >= /, ' > '],
  [/ && /, ' || '],
  [/ \|\| /, ' && '],
  [/ and /, ' or '],
  [/ or /, ' and '],
  [/ \+ 1\b/, ''],
  [/ - 1\b/, ''],
  [/\btrue\b/, 'false'],
  [/\bTrue\b/, 'False'],
  [/\bif not /, 'if '],
  [/^\s+[\w.[\]]+ (\+?=) .*[^,([{:\n]\n/, ''],
]

export const isSource = (path: string): boolean =>
  languageOf(path) !== null &&
  !isTestFile(path) &&
  !isRunnerConfig(path) &&
  !/^(bench\w*|examples?|docs?|scripts|fuzz\w*|profiler)\//.test(path)

export function shuffled<T>(items: readonly T[], seed: string): T[] {
  const ranked = items.map((item) => ({ item, rank: hash('sha256', JSON.stringify([seed, item])) }))
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ item }) => item)
}

export const textAt = (copy: string, commit: string, path: string): string =>
  `${git(copy, ['cat-file', 'blob', `${commit}:${path}`])}\n`

export function slipsAt(copy: string, commit: string): Fault[] {
  const paths = git(copy, ['ls-tree', '-r', '-z', '--name-only', commit]).split('\0').filter(isSource)
  return paths.flatMap((path) => {
    const lines = textAt(copy, commit, path).split(/(?<=\n)/)
    return lines.flatMap((line, at) =>
      slips.flatMap(([pattern, replacement]): Fault[] => {
        if (at === 0 || /^\s*(#|\/\/|\/?\*)/.test(line) || !pattern.test(line)) return []
        const [above, slipped] = [lines[at - 1]!, line.replace(pattern, replacement)]
        const what = `${path}: ${line.trim()} -> ${slipped.trim() || '(deleted)'}`
        return [{ kind: 'slip', what, swaps: [{ path, from: above + line, to: above + slipped }] }]
      }),
    )
  })
}

/** The commits before `commit` that changed a test and a little code, each with that code as it was. */
export function oldBugsBefore(copy: string, commit: string): Fault[] {
  const log = git(copy, [
    'log',
    '--no-merges',
    `-${FIXES_WITHIN}`,
    '--format=%x00%h %s',
    '--name-only',
    commit,
  ])
  return log.split('\0').flatMap((entry): Fault[] => {
    const [what = '', ...paths] = entry.split('\n').filter(Boolean)
    const sources = paths.filter(isSource)
    if (sources.length === 0 || sources.length > 2 || !paths.some(isTestFile)) return []
    const swaps = sources.flatMap((path) => {
      const diff = git(copy, ['show', '--format=', '-U2', what.split(' ')[0]!, '--', path])
      return `${diff}\n`
        .split(/^@@.*\n/m)
        .slice(1)
        .map((hunk) => {
          const side = (other: RegExp) => hunk.replace(other, '').replace(/^./gm, '')
          return { path, from: side(/^[-\\].*\n/gm), to: side(/^[+\\].*\n/gm) }
        })
    })
    return swaps.length > 0 && swaps.length <= MOST_HUNKS ? [{ kind: 'old bug', what, swaps }] : []
  })
}
