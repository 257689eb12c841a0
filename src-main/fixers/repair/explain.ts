import type { Draft } from '../../core/ports.ts'
import { count, firstFew } from '../../core/words.ts'
import type { Choice } from './choose.ts'
import type { Candidate } from './ranking/candidates.ts'
import type { Fix } from './ranking/merit.ts'
import { isSamePlace, signsOf } from './ranking/support.ts'
import type { SearchResult } from './search.ts'
import { brief } from './templates/template.ts'
import { type ObservedTest, reaches } from './testers/tester.ts'

const titleOf = ({ action, functionName, path }: Candidate) => `${action} in ${functionName ?? path}`

function whyThere({ candidate, mended }: Fix, tests: readonly ObservedTest[]): string {
  const place = `line ${candidate.line} of ${candidate.path}`
  const names = firstFew(mended.map((test) => `"${test.name}"`))
  const [fail, run] = mended.length === 1 ? ['fails', 'runs'] : ['fail', 'run']
  if (mended.every((test) => test.seen.length === 0))
    return `${names} ${fail}, and an edit to ${place} mends that.`
  const passing = tests.filter((test) => test.passed && reaches(test, candidate)).length
  const others =
    passing === 0
      ? 'which no passing test does'
      : `as ${passing === 1 ? 'does' : 'do'} ${count(passing, 'passing test')}`
  const stack = candidate.inStack ? ' The stack trace names that line.' : ''
  return `${names} ${fail} and ${run} ${place}, ${others}.${stack}`
}

function aboutRivals({ fix: { candidate }, changesLess }: Choice, passing: readonly Candidate[]): string {
  const rivals = passing.filter((other) => other !== candidate)
  if (rivals.length === 0) return ''
  const listed = firstFew(
    rivals.map(({ action, text, path, line }) => {
      const edit = action === candidate.action ? brief(text.trim()) : action
      return `"${edit}" at ${path}:${line}`
    }),
  )
  const verb = rivals.length === 1 ? 'passes' : 'pass'
  const merit = changesLess ? 'changes the outcome for fewer other inputs' : 'has the most to be said for it'
  return `${count(rivals.length, 'other edit')} ${verb} the same tests: ${listed}. This one ${merit}.`
}

/** `tests` is the suite before the fix. */
export function explain(
  choice: Choice,
  tests: readonly ObservedTest[],
  { fixes, passing }: SearchResult,
): Draft {
  const { fix } = choice
  const sentences = [
    whyThere(fix, tests),
    fix.candidate.clue,
    ...signsOf(fix, fixes).flatMap(({ sentence }) => sentence ?? []),
    aboutRivals(choice, passing),
    'Found by search: the tests accept this edit, but only you can tell that it is what was meant.',
  ]
  return { title: titleOf(fix.candidate), reason: sentences.filter(Boolean).join(' ') }
}

/** Why the place of an edit that is not proposed is worth a look, and why the edit is not to be trusted. */
export function explainLead(fix: Fix, fixes: readonly Fix[]): { message: string; why: string } {
  const { candidate, mended } = fix
  const names = firstFew(mended.map((test) => `"${test.name}"`))
  const doubts = signsOf(fix, fixes).flatMap(({ weight, sentence }) => (weight <= 0 && sentence) || [])
  const others = fixes.map((other) => other.candidate).filter((other) => !isSamePlace(other, candidate))
  const places = [...new Set(others.map(({ path, line }) => `${path}:${line}`))]
  const why = [
    `The edit "${titleOf(candidate)}" makes ${mended.length === 1 ? 'that test' : 'those tests'} pass, but may do so by chance, so it is not proposed.`,
    ...(doubts.length > 0 ? doubts : ['It is an unlikely slip, and only the tests speak for it.']),
    places.length > 0 && `Edits at ${firstFew(places)} pass too.`,
  ]
  return {
    message: `This line may be why ${names} ${mended.length === 1 ? 'fails' : 'fail'}`,
    why: why.filter(Boolean).join(' '),
  }
}

/** For fixes of which the real suite shows nothing until it has them all. */
export function explainTogether(drafts: readonly Draft[]): Draft {
  const [only] = drafts
  if (only && drafts.length === 1) return only
  return {
    title: drafts.map(({ title }) => title).join('; '),
    reason: ['The tests improve only with these edits together.', ...drafts.map(({ reason }) => reason)].join(
      '\n\n',
    ),
  }
}
