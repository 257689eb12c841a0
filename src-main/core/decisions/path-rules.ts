import { posix } from 'node:path'
import picomatch from 'picomatch'
import type { MatchedRule } from './decision.ts'
import type { PathRule } from './policy.ts'

const MAX_REMEMBERED_GLOBS = 5000
const matchers = new Map<string, (path: string) => boolean>()

/** As in .gitignore: a glob with no slash matches at any depth, and a folder covers all that is in it. */
function compile(glob: string): (path: string) => boolean {
  // Parentheses as in app/(admin)/** are part of a name, where picomatch would read them as a group.
  const trimmed = glob.normalize('NFC').replace(/\/+$/, '').replace(/[()]/g, '\\$&')
  const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\/+/, '') : `**/${trimmed}`
  return picomatch([anchored, `${anchored}/**`], { dot: true, nocase: true, windows: false })
}

function matcherOf(glob: string): (path: string) => boolean {
  if (matchers.size > MAX_REMEMBERED_GLOBS) matchers.clear()
  const matcher = matchers.get(glob) ?? compile(glob)
  matchers.set(glob, matcher)
  return matcher
}

/** One spelling for every name of a file. Windows ignores dots and spaces at the end of a name. */
export const normalPath = (path: string): string =>
  posix
    .normalize(path.normalize('NFC').replaceAll('\\', '/'))
    .replace(/^\/+/, '')
    .replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, '')

/** Every rule that matches, deny rules first. */
export function matchPathRules(rules: readonly PathRule[], paths: readonly string[]): MatchedRule[] {
  const spellings = paths.map((path) => ({ path, normal: normalPath(path) }))
  return rules
    .map((rule) => {
      const matches = matcherOf(rule.glob)
      return { ...rule, paths: spellings.filter(({ normal }) => matches(normal)).map(({ path }) => path) }
    })
    .filter((rule) => rule.paths.length > 0)
    .toSorted((a, b) => Number(b.effect === 'deny') - Number(a.effect === 'deny'))
}
