// The calls that tests made, and which of them to start from.
import { z } from 'zod'
import { recordsIn } from '../../runners/recordings.ts'
import { inTurns } from './neighbours.ts'
import type { Plan, Subject, Target } from './plan.ts'
import {
  callOf,
  type Compound,
  compoundSchema,
  isCompound,
  keyOf,
  partsOf,
  receiverOf,
  smallestFirst,
} from './value.ts'

const MOST_CALLERS_TRIED = 3
const MOST_OBSERVERS = 3

const inputSchema = compoundSchema.refine(
  ({ items }) => isCompound(items?.[0]) && items[0].items !== undefined,
)

const lineSchema = z.union([
  z.object({ number: z.int(), mark: z.string() }),
  z.object({ number: z.int(), id: z.string(), input: inputSchema }),
  z.object({ loaded: z.string(), module: z.string().default('') }),
])

interface Call {
  input: Compound
  marks: Set<string>
}

export interface Recorded {
  /** The probed files that were loaded, each with its module's name in Python. */
  loaded: Map<string, string>
  /** By the function's id, the smallest first. */
  calls: Map<string, Call[]>
  /** The tests were stopped before they had all run. */
  isPartial: boolean
}

/** Each text is what one process wrote. */
export function readRecords({ texts, isPartial }: { texts: string[]; isPartial: boolean }): Recorded {
  const loaded: Recorded['loaded'] = new Map()
  const all = new Map<string, Call & { id: string }>()
  for (const text of texts) {
    const numbered = new Map<number, Call>()
    for (const line of recordsIn(text, lineSchema)) {
      if ('loaded' in line) loaded.set(line.loaded, line.module)
      else if ('mark' in line) numbered.get(line.number)?.marks.add(line.mark)
      else {
        const key = line.id + keyOf(line.input)
        if (!all.has(key)) all.set(key, { id: line.id, input: line.input, marks: new Set() })
        numbered.set(line.number, all.get(key)!)
      }
    }
  }
  return {
    loaded,
    isPartial,
    calls: Map.groupBy(
      smallestFirst([...all.values()], ({ input }) => input),
      ({ id }) => id,
    ),
  }
}

/** Whether the old code's signature takes it. */
export function fitsOld({ old, now }: Target, input: Compound): boolean {
  const [before, after] = [old.callable!.parameters, now.callable!.parameters]
  const { items = [], entries = [] } = callOf(input)
  const isKnown = (name: unknown) =>
    before.some((each) => each.name === name) || !after.some((each) => each.name === name)
  return (
    (before.length === after.length || items.length <= before.length) &&
    entries.every(([name]) => isKnown(name))
  )
}

/** The classes whose objects lack a field in the new code that the old code keeps, so that a copy won't do for both. */
function reshapedIn({ changes }: Plan): Set<string> {
  const fieldsIn = (files: Plan['changes']['files']['old']) =>
    new Set(
      files.flatMap(({ text, declarations }) => {
        const lines = text.split('\n')
        return declarations.flatMap(({ owner, line, lastLine }) =>
          [
            ...(owner ? lines.slice(line - 1, lastLine).join('\n') : '').matchAll(
              /\b(?:this|self)\.(\w+)\s*(?::[^=\n]+)?=(?!=)/g,
            ),
          ].map(([, field]) => `${owner} ${field}`),
        )
      }),
    )
  return new Set(
    [...fieldsIn(changes.files.old).difference(fieldsIn(changes.files.now))].map(
      (each) => each.split(' ')[0]!,
    ),
  )
}

/** A function to give inputs to. */
export interface Choice {
  target: Target
  /** The most promising first. */
  calls: Call[]
  /** The changed declarations that it is, or is called for. */
  subjects: Subject[]
  /** It only adds a view of changed functions that are called themselves, and is reported when it shows more. */
  isSpare: boolean
}

const isWhole = ({ input }: Call) =>
  !partsOf(input).some((part) => isCompound(part) && part.kind === 'opaque')

export function chooseCalls(plan: Plan, recorded: Recorded): Choice[] {
  const reshaped = reshapedIn(plan)
  const isStale = (input: Compound) =>
    partsOf(input).some(
      (part) => isCompound(part) && part.kind === 'instance' && reshaped.has(part.type ?? ''),
    )
  const usable = (target: Target) =>
    (recorded.calls.get(target.id) ?? []).filter(({ input }) => fitsOld(target, input) && !isStale(input))
  const choices = new Map<string, Choice>()
  function choose(target: Target, subject: Subject, isSpare: boolean): void {
    const choice = choices.get(target.id) ?? { target, calls: [], subjects: [], isSpare }
    choices.set(target.id, {
      ...choice,
      subjects: [...choice.subjects, subject],
      isSpare: choice.isSpare && isSpare,
    })
  }

  for (const subject of plan.subjects) {
    const { own, callers, siblings, marks, declared } = subject
    const reaches = (call: Call) => marks.some(({ mark }) => call.marks.has(mark))
    const direct = typeof own === 'string' ? [] : usable(own)
    if (typeof own !== 'string' && direct.length > 0) choose(own, subject, false)
    const isCalled =
      direct.some(isWhole) && (direct.some(reaches) || !callers.some((each) => usable(each).some(reaches)))
    const reaching = callers.filter((each) => usable(each).some(reaches))
    const wholeFirst = reaching.toSorted(
      (a, b) => Number(usable(b).some(isWhole)) - Number(usable(a).some(isWhole)),
    )
    for (const [at, caller] of wholeFirst.slice(0, isCalled ? 1 : MOST_CALLERS_TRIED).entries())
      choose(caller, subject, isCalled || at > 0)
    const follows = ({ input }: Call) => {
      const receiver = receiverOf(input)
      const history = isCompound(receiver) && receiver.kind === 'made' ? (receiver.items as Compound[]) : []
      return history.some(({ text }) => (text ?? declared.owner?.split('.').at(-1)) === declared.word)
    }
    for (const sibling of siblings.filter((each) => usable(each).some(follows)).slice(0, MOST_OBSERVERS))
      choose(sibling, subject, true)
  }

  return [...choices.values()].map((choice) => {
    // Calls that take different ways through the change come first, and those that miss it last.
    const ways = Map.groupBy(usable(choice.target), ({ marks }) => [...marks].sort().join())
    const [missing = [], reaching] = [ways.get(''), [...ways].flatMap(([way, calls]) => (way ? [calls] : []))]
    const calls = [...inTurns(reaching), ...missing]
    return { ...choice, calls: [...calls.filter(isWhole), ...calls.filter((call) => !isWhole(call))] }
  })
}
