// One difference as evidence: in its language's words, masked, and cut to size.
import type { Difference } from '../../core/evidence.ts'
import type { Masker } from '../../core/ports.ts'
import { maskEveryText } from '../../secrets/masking.ts'
import type { Result } from './comparison.ts'
import { type Aspect, aspectsOf, isAccident, type IsWritten, type Outcome } from './outcome.ts'
import type { Target } from './plan.ts'
import { isLiteral, type Language, sourceOf } from './source-text.ts'
import { callOf, type Compound, isCompound, isFromFactory, keyOf, receiverOf, type Value } from './value.ts'

const LONGEST_SHOWN = 160
const LONGEST_LITERAL = 2000
const CONTEXT = 40

export interface Wording {
  language: Language
  masker: Masker
  isWritten: IsWritten
}

function cut(text: string, from = 0): string {
  const start = text.length > LONGEST_SHOWN && from > LONGEST_SHOWN - CONTEXT ? from - CONTEXT : 0
  const end = start + LONGEST_SHOWN
  return `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`
}

/** Each is cut around the place where they first differ. */
function cutBoth(before: string, after: string): { before: string; after: string } {
  let at = 0
  while (at < before.length && before[at] === after[at]) at++
  return { before: cut(before, at), after: cut(after, at) }
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn)

/** Of two objects' many fields, only those that differ. */
function narrowed(value: Value, other: Value | undefined): Value {
  if (!isCompound(value) || !isCompound(other) || value.kind !== 'instance') return value
  const same = new Set(other.entries?.map((entry) => entry.map(keyOf).join()))
  const entries = value.entries!.filter((entry) => !same.has(entry.map(keyOf).join()))
  return value.entries!.length > 4 && entries.length > 0 ? { ...value, entries } : value
}

function resultText(
  { how, awaited, value = null }: Outcome,
  other: Outcome,
  { language, isWritten }: Wording,
): string {
  if (how === 'hangs' || how === 'crashes') return how
  const text = sourceOf(narrowed(value, other.value), language)
  if (how === 'exits') return `exits with ${text}`
  if (how === 'returns') return awaited && !other.awaited && other.how === how ? `a promise of ${text}` : text
  const verb = awaited && language === 'javascript' ? 'rejects with' : 'throws'
  if (!isCompound(value) || value.kind !== 'error') return `${verb} ${text}`
  const isSameMessage =
    isCompound(other.value) && other.value.text === value.text && other.value.type === value.type
  const fields = isSameMessage ? ` with ${sourceOf({ kind: 'call', entries: value.entries }, language)}` : ''
  const message =
    value.text && !isAccident(value, isWritten) ? `: ${sourceOf(value.text, language).slice(1, -1)}` : ''
  return `${verb} ${value.type}${fields || message}`
}

function effectText(
  aspect: Exclude<Aspect, 'result'>,
  outcomes: [Outcome, Outcome],
  name: string,
  language: Language,
) {
  const [{ calls }] = outcomes
  if (aspect === 'calls')
    return calls.length > 0
      ? `calling back with ${calls.map((call) => `(${sourceOf(call, language)})`).join(', ')}`
      : 'not calling back'
  const [own, other] = outcomes.map(({ changed }) => new Map(changed).get(aspect))
  return own === undefined
    ? `leaving ${name} alone`
    : `changing ${name} to ${sourceOf(narrowed(own, other), language)}`
}

/** What a test needs. A value that the masker touched is left out. */
function callFor(
  { now: declared }: Target,
  plain: Result,
  masked: Result,
  language: Language,
): Difference['call'] {
  const literal = (pick: (result: Result) => Value | undefined) => {
    const [value, shown] = [pick(plain), pick(masked)]
    if (value === undefined || !isLiteral(value, language) || keyOf(value) !== keyOf(shown ?? null))
      return undefined
    const text = sourceOf(value, language)
    return text.length <= LONGEST_LITERAL ? text : undefined
  }
  const { exported, callable, word } = declared
  const receiver = receiverOf(plain.input)
  if (!exported || callable!.role === 'getter' || callable!.role === 'setter') return undefined
  let { callee } = exported
  if (callable!.role === 'method' && isCompound(receiver) && receiver.kind !== 'named') {
    // Only an object that its constructor alone has made can be written in one expression.
    const isFresh =
      receiver.kind === 'made' && receiver.items!.length === 1 && receiver.type === declared.owner
    const made = isFresh ? literal(({ input }) => (receiverOf(input) as Compound).items![0]) : undefined
    if (made === undefined) return undefined
    const making = isFromFactory(receiver) ? callee : `new ${callee}`
    callee = `${language === 'python' ? declared.owner : making}(${made}).${word}`
  }
  const { how, awaited = false, value } = plain.now
  const isBuiltIn =
    isCompound(value) &&
    (language === 'python'
      ? value.module === 'builtins'
      : /^(Type|Range|Syntax|Reference|URI)?Error$/.test(value.type ?? ''))
  // A test of the result would pass on the old code too, if only a message or an argument differs.
  const { old } = plain
  const gaveTheSame = old.how === how && keyOf(old.value ?? null) === keyOf(value ?? null)
  const threwTheSame =
    old.how === how && isCompound(old.value) && isCompound(value) && old.value.type === value.type
  const values = {
    arguments: literal(({ input }) => callOf(input)),
    returns: how === 'returns' && !gaveTheSame ? literal(({ now }) => now.value) : undefined,
    throws: how === 'throws' && isBuiltIn && !threwTheSame ? value.type : undefined,
  }
  return {
    ...exported,
    callee,
    awaited,
    ...Object.fromEntries(Object.entries(values).filter(([, each]) => each !== undefined)),
  }
}

export async function differenceOf(
  target: Target,
  result: Result,
  wording: Wording,
): Promise<Pick<Difference, 'input' | 'receiver' | 'before' | 'after' | 'tested' | 'call'>> {
  const { language, masker, isWritten } = wording
  // Each text is masked before it is escaped, and the whole again, where a field's name may give a secret away.
  const texts = textsIn(result).join('\n')
  const masked = (await masker.mask(texts)) === texts ? result : await maskEveryText(result, masker)
  const aspects = aspectsOf(result.old, result.now, isWritten)
  const { items = [], entries = [] } = callOf(masked.input)
  const nameOf = (at: number) =>
    at === 0
      ? 'the object'
      : ((entries[at - 1 - items.length]?.[0] as string | undefined) ??
        (target.now.callable!.parameters[at - 1]?.name || `argument ${at}`))
  const textOf = (own: Outcome, other: Outcome) =>
    [
      resultText(own, other, wording),
      ...aspects.flatMap((aspect) =>
        aspect === 'result'
          ? []
          : effectText(aspect, [own, other], aspect === 'calls' ? '' : nameOf(aspect), language),
      ),
    ].join(', ')
  const receiver = receiverOf(masked.input)
  const isShown = isCompound(receiver) && receiver.kind !== 'named'
  const written = {
    input: sourceOf(callOf(masked.input), language),
    receiver: isShown ? sourceOf(receiver, language) : '',
    before: textOf(masked.old, masked.now),
    after: textOf(masked.now, masked.old),
  }
  const shown = await maskEveryText(written, masker)
  const call = JSON.stringify(shown) === JSON.stringify(written) && callFor(target, result, masked, language)
  return {
    input: cut(shown.input),
    ...(isShown && { receiver: cut(shown.receiver) }),
    ...cutBoth(shown.before, shown.after),
    tested: result.isTested,
    ...(call && { call }),
  }
}
