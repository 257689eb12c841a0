import type { Verdict } from '../core/evidence.ts'
import { rewriteReasons, type TestGroup, testGroups } from '../core/test-groups.ts'
import { count } from '../core/words.ts'
import { bullets, code, fenced, joined, text } from './markdown.ts'

/** A pull request's body has a size limit, and a change may add thousands of tests. */
const TESTS_NAMED = 50

function groupText({ kind, title, meaning, tests }: TestGroup, { rewrites }: Verdict): string {
  const shown = kind === 'rewritten' ? rewrites.slice(0, TESTS_NAMED) : []
  const others = tests.filter((id) => !shown.some(({ test }) => test === id))
  const rest = others.length - TESTS_NAMED
  return joined(
    `**${title} (${tests.length}):** ${meaning}`,
    ...shown.map(({ test, path, why, diff }) =>
      joined(
        `${text(test)}. ${rewriteReasons[why]}${path && diff ? ` In ${code(path)}:` : ''}`,
        diff && fenced(diff, 'diff'),
      ),
    ),
    bullets([
      ...others.slice(0, TESTS_NAMED).map(text),
      ...(rest > 0 ? [`and ${count(rest, 'more test')}`] : []),
    ]),
  )
}

/** As Markdown. */
export const testsByCase = (verdict: Verdict): string =>
  joined(...testGroups(verdict).map((group) => groupText(group, verdict)))
