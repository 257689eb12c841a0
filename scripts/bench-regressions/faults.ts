// Faults to bury: slips in one line, and the project's own past bugs, brought back by reverting their fixes.
import { isUtf8 } from 'node:buffer'
import { spawnSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { languageOf } from '../../src-main/languages/tokens.ts'
import { isRunnerConfig, isTestFile } from '../../src-main/runners/test-files.ts'
import { git } from '../bench-replay/copy.ts'

/** Whole lines of a file that give way to others. They stand once in it, so any version shows where. */
interface Swap {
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

const isSource = (path: string): boolean =>
  languageOf(path) !== null &&
  !isTestFile(path) &&
  !isRunnerConfig(path) &&
  !/^(bench\w*|examples?|docs?|scripts|fuzz\w*|profiler)\//.test(path)

export function shuffled<T>(items: readonly T[], seed: string): T[] {
  const ranked = items.map((item) => ({ item, rank: hash('sha256', JSON.stringify([seed, item])) }))
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ item }) => item)
}

const texts = new Map<string, string | null>()

/** null where the commit has no such file. */
export function textAt(copy: string, commit: string, path: string): string | null {
  const name = `${commit}:${path}`
  if (!texts.has(name)) {
    const { status, stdout } = spawnSync('git', ['-C', copy, 'cat-file', 'blob', name], {
      maxBuffer: Infinity,
    })
    texts.set(name, status === 0 && isUtf8(stdout) ? stdout.toString() : null)
  }
  return texts.get(name)!
}

export function slipsAt(copy: string, commit: string): Fault[] {
  const paths = git(copy, ['ls-tree', '-r', '-z', '--name-only', commit]).split('\0').filter(isSource)
  return paths.flatMap((path) => {
    const lines = textAt(copy, commit, path)?.split(/(?<=\n)/) ?? []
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

/** The commits that changed a test and a little code, each with that code as it was. */
export function oldBugsBefore(copy: string, commit: string): Fault[] {
  const flags = ['--no-merges', '--no-renames', `-${FIXES_WITHIN}`, '--format=%x00%h %s', '-U2']
  return git(copy, ['log', ...flags, commit])
    .split(/^\0/m)
    .flatMap((entry): Fault[] => {
      const [what = '', ...diffs] = entry.split(/^diff --git a\/.* b\//m)
      const files = diffs.map((diff) => ({ path: diff.slice(0, diff.indexOf('\n')), diff }))
      const swaps = files
        .filter(({ path }) => isSource(path))
        .flatMap(({ path, diff }) =>
          diff
            .split(/^@@.*\n/m)
            .slice(1)
            .map((hunk) => {
              const side = (other: RegExp) => hunk.replace(other, '').replace(/^./gm, '')
              return { path, from: side(/^[-\\].*\n/gm), to: side(/^[+\\].*\n/gm) }
            }),
        )
      const isFix =
        files.some(({ path }) => isTestFile(path)) && swaps.length > 0 && swaps.length <= MOST_HUNKS
      return isFix ? [{ kind: 'old bug', what: what.trim(), swaps }] : []
    })
}
