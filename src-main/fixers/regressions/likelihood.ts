// How likely an edit is to have broken the failing tests, before any is run.
import { posix } from 'node:path'
import { languageOf } from '../../languages/tokens.ts'
import type { Failure } from './failures.ts'

const NAMED = 4
const SOURCE = 1
const OTHER = 0.2

const wordsIn = (text: string) =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/)

/** A file counts most when a failure's stack names it, or a failing test is named after it. */
export function suspicionOf(failures: readonly Failure[]): (path: string) => number {
  const messages = failures.map(({ message }) => message).join('\n')
  const names = new Set(failures.flatMap(({ name }) => wordsIn(name)))
  return (path) => {
    const { base, name } = posix.parse(path)
    if (messages.includes(base)) return NAMED
    if (!languageOf(path)) return OTHER
    return wordsIn(name).every((word) => names.has(word)) ? NAMED : SOURCE
  }
}

/** For steps from the newest back. Uncommitted edits are as likely as all the commits together. */
export function weightsOf(
  steps: readonly { paths: string[]; commit: object | null }[],
  suspicion: (path: string) => number,
): number[] {
  const weights = steps.map(({ paths }, age) => Math.max(...new Set(paths.map(suspicion))) / (age + 2))
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  return weights.map((weight, at) => (steps[at]!.commit ? weight : total))
}
