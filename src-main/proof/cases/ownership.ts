// Leads from a runner's result back to the file and the case that it came from.
import { posix } from 'node:path'
import type { TestResult } from '../../core/check.ts'
import type { SourceCase } from '../../languages/test-cases/read-cases.ts'
import { languageOf } from '../../languages/tokens.ts'

/** `a/b.test.js.snap` and `a/b.rs` are both `b`, and `a/mod.rs` is `a`. */
export function stemOf(path: string): string {
  const [stem = ''] = posix.basename(path).split('.')
  return stem === 'mod' || stem === 'index' || stem === '__init__'
    ? posix.basename(posix.dirname(path))
    : stem
}

const wordsOf = (text: string) => text.split(/[^\w\u00aa-\ufefe]+/)

/** Compiled languages report a package, a crate's root or a class in place of the file. */
export function comesFrom({ file, id }: Pick<TestResult, 'file' | 'id'>, path: string): boolean {
  if (file === path) return true
  const language = languageOf(path)
  if (language === 'go') return file === posix.dirname(path)
  if (language === 'rust' || language === 'jvm') return wordsOf(id).includes(stemOf(path))
  return file === null && language !== null
}

const placeholders = /\$\{[^}]*\}|%[#a-zA-Z]|\$[\w.]+/

/** How much of a result's name these titles account for, or -1 if it is not theirs. */
function fit(name: string, { titles, path }: SourceCase): number {
  if (languageOf(path) !== 'javascript') {
    const title = titles.at(-1) ?? ''
    const words = wordsOf(stemOfName(name))
    const named = /^\w+$/.test(title) ? words.includes(title) : name.includes(title)
    return named
      ? titles.filter((each) => each && words.includes(each)).length + Math.min(title.length, 1)
      : -1
  }
  const fragments = titles.flatMap((title) => (title ?? '').split(placeholders))
  let position = 0
  for (const fragment of fragments) {
    const at = name.indexOf(fragment.trim(), position)
    if (at === -1) return -1
    position = at + fragment.trim().length
  }
  return fragments.join('').length
}

/** A result's name without its row: `test_a[1-2]`, `testA(int)[1]` and `TestA/row` are all one case's. */
export const stemOfName = (name: string): string => name.replace(/\[.*|\(.*|(?<=^\w+)\/.*/s, '').trim()

/** Runners name a documentation test after its item: a path and the item, or a dotted name. */
function isDoctest({ name, file }: TestResult, path: string): boolean {
  if (file !== path) return false
  if (languageOf(path) === 'rust') return /^\S+\.rs\b/.test(name)
  return languageOf(path) === 'python' && !/(^|\s)test\w*(?![\w.])/.test(name)
}

export function caseOf(test: TestResult, casesByPath: ReadonlyMap<string, SourceCase[]>): SourceCase | null {
  let best: SourceCase | null = null
  let bestFit = -1
  for (const [path, cases] of casesByPath) {
    if (!comesFrom(test, path)) continue
    for (const each of cases) {
      const score = each.isDoctest === isDoctest(test, path) ? fit(test.name, each) : -1
      if (score > bestFit) [best, bestFit] = [each, score]
    }
  }
  return best
}
