// What a comparison found, and why it says nothing of the rest.
import type { Behaviour, NotCompared } from '../../core/evidence.ts'
import { type Declared, leftOut } from './changed-declarations.ts'
import type { Comparison, Result } from './comparison.ts'
import { differenceOf, type Wording } from './difference.ts'
import { isTelling } from './outcome.ts'
import type { Subject } from './plan.ts'
import { type Choice, fitsOld, type Recorded } from './recorded.ts'
import { isCompound } from './value.ts'

export type Findings = Omit<Behaviour, 'stopped'>

export const TIME_RAN_OUT = 'the time ran out'

interface Tried extends Choice {
  results: Result[]
  /** Those on which both sides gave a steady answer. Empty when none of them shows anything. */
  counted: Result[]
}

const placeOf = ({ path, line, name }: Declared) => ({ path, line, function: name })
const differs = ({ is }: Result) => is === 'differs'

function whyNothingFrom({ results }: Tried): string {
  const outcomes = results.flatMap(({ old, now }) => [old, now])
  const having = (how: string) => outcomes.find((each) => each.how === how)
  if (results.length === 0 || results.some(({ is }) => is === 'unconfirmed')) return TIME_RAN_OUT
  if (having('unloaded'))
    return `its ${results[0]!.old.how === 'unloaded' ? 'old' : 'new'} code could not be loaded apart from the tests`
  if (having('unsteady')) return 'it gives different answers to the same input'
  const unmade = having('unmade')?.value
  if (typeof unmade === 'string') return `its arguments can't be copied (${unmade.slice(0, 40)})`
  const returned = having('returns')?.value
  if (returned === undefined) return 'it only fails or hangs when it is called apart from the tests'
  return isCompound(returned) && returned.kind === 'opaque'
    ? `what it returns can't be looked into (${returned.type?.slice(0, 40)})`
    : 'it returns nothing, and changes no argument'
}

function whyNot(subject: Subject, tried: Tried[], recorded: Recorded): string {
  const { own, declared } = subject
  if (tried.length === 0 && recorded.isPartial) return TIME_RAN_OUT
  if (!recorded.loaded.has(declared.path)) return 'no test loads its file'
  const itself = tried.find(({ target }) => target === own || target.now === declared)
  if (itself) return itself.counted.length > 0 ? 'no input reached its changed lines' : whyNothingFrom(itself)
  if (typeof own !== 'string') {
    const calls = recorded.calls.get(own.id) ?? []
    if (calls.length === 0) return 'no test calls it'
    return calls.some(({ input }) => fitsOld(own, input))
      ? "its arguments can't be copied, since their class changed its fields"
      : 'its signature changed'
  }
  const [caller] = tried
  if (!caller) return `${own}, and no test reaches it through a function that can be compared`
  const why = caller.counted.length > 0 ? 'no input reached it' : whyNothingFrom(caller)
  return why === TIME_RAN_OUT ? why : `${own}, and as for its caller ${caller.target.now.name}, ${why}`
}

export async function findingsOf(
  subjects: Subject[],
  recorded: Recorded,
  choices: Choice[],
  { results, groups }: Pick<Comparison, 'results' | 'groups'>,
  wording: Wording,
): Promise<Omit<Findings, 'unfinished'>> {
  const byId = Map.groupBy(results, ({ id }) => id)
  const tried = choices.map((choice): Tried => {
    const own = byId.get(choice.target.id) ?? []
    const steady = own.filter(({ is }) => is === 'same' || is === 'differs')
    // "No difference" would be untrue of a function with one that there was no time to confirm.
    const isTold = own.some(({ is }) => is === 'unconfirmed')
      ? steady.some(differs)
      : steady.some((each) => differs(each) || isTelling(each.now, wording.isWritten))
    return { ...choice, results: own, counted: isTold ? steady : [] }
  })

  const reported = new Map<Tried, Subject[]>()
  const notCompared: NotCompared[] = []
  for (const subject of subjects) {
    const marks = new Set(subject.marks.map(({ mark }) => mark))
    const reaches = (result: Result) => result.marks.some((mark) => marks.has(mark))
    const isItself = ({ target }: Tried) => target.now === subject.declared
    const own = tried
      .filter((each) => each.subjects.includes(subject))
      .sort((a, b) => Number(isItself(b)) - Number(isItself(a)) || Number(a.isSpare) - Number(b.isSpare))
    // The old code has no marks, so a difference may come from a statement that the new code never reaches.
    const isOwnDifference = (each: Tried) => (result: Result) =>
      differs(result) && (isItself(each) || reaches(result) || result.marks.length === 0)
    const differing = own.find((each) => each.counted.some(isOwnDifference(each)))
    const nearest = own.find((each) => each.counted.some(reaches))
    const isOpen = !differing && own.some((each) => each.results.some(({ is }) => is === 'unconfirmed'))
    for (const each of new Set([nearest, differing]))
      if (each) reported.set(each, [...(reported.get(each) ?? []), subject])
    if (isOpen || (!nearest && !differing))
      notCompared.push(leftOut(subject.declared, isOpen ? TIME_RAN_OUT : whyNot(subject, own, recorded)))
  }

  const found: Omit<Findings, 'unfinished'> = { inputs: 0, compared: [], differences: [], notCompared }
  for (const [{ target, counted }, own] of reported) {
    const standsFor = own
      .filter(({ declared }) => declared !== target.now)
      .map(({ declared }) => placeOf(declared))
    const place = { ...placeOf(target.now), standsFor }
    const tally = (isTested: boolean) => {
      const some = counted.filter((each) => each.isTested === isTested)
      return { inputs: some.length, differ: some.filter(differs).length }
    }
    found.inputs += counted.length
    found.compared.push({ ...place, tested: tally(true), neighbours: tally(false) })
    for (const { shown, size } of groups.filter((group) => group.shown.id === target.id))
      found.differences.push({ ...place, ...(await differenceOf(target, shown, wording)), alike: size - 1 })
  }
  return found
}
