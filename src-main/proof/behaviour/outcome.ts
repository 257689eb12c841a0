// What came of one call, and whether two versions' outcomes differ.
import { z } from 'zod'
import { type Compound, compoundSchema, isCompound, keyOf, kindOf, type Value, valueSchema } from './value.ts'

const answers = ['returns', 'throws', 'exits', 'hangs', 'crashes'] as const

export const outcomeSchema = z.object({
  // `unmade`: the input could not be made again, and the value names the type. `unloaded`: nor was the function.
  how: z.enum([...answers, 'unsteady', 'unmade', 'unloaded']),
  awaited: z.boolean().optional(),
  value: valueSchema.optional(),
  /** What became of the receiver, which is 0, and of the arguments, where they changed. */
  changed: z.array(z.tuple([z.int().min(0), valueSchema])).default([]),
  /** The calls of callbacks. */
  calls: z.array(compoundSchema).default([]),
})

export type Outcome = z.infer<typeof outcomeSchema>

export const isAnswer = ({ how }: Outcome): boolean => (answers as readonly string[]).includes(how)

export const isStuck = ({ how }: Outcome): boolean => how === 'hangs' || how === 'crashes'

const languagesOwn =
  /^(Type|Reference|Range|Syntax|URI|Attribute|Key|Index|Value|ZeroDivision|Name|UnboundLocal|Overflow|Recursion|Unicode\w+)Error$/

/** Whether the project's code holds a part of this message. */
export type IsWritten = (message: string) => boolean

/** The language words such an error after the code's variables, which a refactor is free to rename. */
export const isAccident = (value: Value | undefined, isWritten: IsWritten): boolean =>
  isCompound(value) &&
  value.kind === 'error' &&
  languagesOwn.test(value.type ?? '') &&
  !isWritten(value.text ?? '')

function sameFields(old: Compound, now: Compound, isReceiver: boolean, same: typeof sameValue): boolean {
  const [before, after] = [old, now].map(
    ({ entries = [] }) => new Map(entries.map(([key, field]) => [keyOf(key), field])),
  ) as [Map<string, Value>, Map<string, Value>]
  // How an object keeps its state is its own affair, so a private field that only one version has is passed over.
  const isPrivate = (key: string) => old.kind !== 'map' && (isReceiver || key.startsWith('"_'))
  return [...new Set([...before.keys(), ...after.keys()])].every((key) =>
    before.has(key) && after.has(key) ? same(before.get(key), after.get(key)) : isPrivate(key),
  )
}

function sameValue(old: Value | undefined, now: Value | undefined, isReceiver = false): boolean {
  if (!isCompound(old) || !isCompound(now)) return old === now
  const [before = [], after = []] = [old.items, now.items]
  return (
    old.kind === now.kind &&
    old.type === now.type &&
    old.text === now.text &&
    before.length === after.length &&
    before.every((item, at) => sameValue(item, after[at])) &&
    sameFields(old, now, isReceiver, sameValue)
  )
}

export type Aspect = 'result' | 'calls' | number

/** In what the two differ: the result, the calls of callbacks, or what became of the receiver or an argument. */
export function aspectsOf(old: Outcome, now: Outcome, isWritten: IsWritten): Aspect[] {
  const [before, after] = [old.value, now.value]
  const areAccidents = [before, after].some((value) => isAccident(value, isWritten))
  const sameResult =
    old.how === now.how &&
    old.awaited === now.awaited &&
    (old.how === 'throws' && areAccidents
      ? (before as Compound | null)?.type === (after as Compound | null)?.type
      : sameValue(before, after))
  if (!sameResult) return ['result']
  const [was, is] = [new Map(old.changed), new Map(now.changed)]
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter(
    (at) => !sameValue(was.get(at), is.get(at), at === 0),
  )
  const sameCalls = sameValue({ kind: 'list', items: old.calls }, { kind: 'list', items: now.calls })
  return [...changed, ...(sameCalls ? [] : (['calls'] as const))]
}

/** Whether two equal outcomes like this one show anything of what the function does. */
export function isTelling({ how, value = null, changed, calls }: Outcome, isWritten: IsWritten): boolean {
  if (changed.length + calls.length > 0) return true
  if (how === 'throws') return !isAccident(value, isWritten)
  if (!isCompound(value)) return value !== null
  const isItself = value.kind === 'named' && /^(this|self)$/.test(value.text ?? '')
  return value.kind !== 'undefined' && !isItself && (value.kind !== 'opaque' || value.text !== undefined)
}

/** The same for outcomes of one sort, such as any two texts that are returned. */
export function sortOf({ how, awaited, value = null }: Outcome): string {
  return [how, awaited, kindOf(value), isCompound(value) && value.kind === 'error' && value.type].join()
}
