// An n-gram model of the project's own tokens: code that is right tends to look like the code around it.
import type { Syntax } from '../code/syntax.ts'
import { type Edit, narrowed } from '../edit.ts'

const ORDER = 5
const TABLE_SIZE = 2 ** 22
/** How many sightings of a context it takes to outweigh the shorter one. */
const SMOOTHING = 2
/** What an average token costs, so that an edit is not judged by its length alone. */
const TOKEN_COST = 2.2
/** A project with fewer tokens than this says less about what is usual. */
const ENOUGH_TOKENS = 1000

const tokenPattern =
  /[\p{ID_Continue}$]+|(["'])(?:\\.|(?!\1).)*\1|[=!]==?|[<>+*/%&|^-]=|&&|\|\||\?[?.]|\+\+|--|=>|\S/gu

interface Tokens {
  ids: number[]
  starts: number[]
  ends: number[]
}

function withoutComments({ text, comments }: Syntax): string {
  const pieces = comments.map(
    ({ start, end }, index) => text.slice(comments[index - 1]?.end ?? 0, start) + ' '.repeat(end - start),
  )
  return pieces.join('') + text.slice(comments.at(-1)?.end ?? 0)
}

function firstIndex(sorted: readonly number[], atLeast: number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((sorted[middle] ?? Infinity) < atLeast) low = middle + 1
    else high = middle
  }
  return low
}

/** Returns how much more likely the code is with an edit than without, as a natural logarithm. */
export function naturalnessModel(files: readonly Syntax[]): (edit: Edit) => number {
  const vocabulary = new Map<string, number>()
  // Counted by hash, without keys: a rare collision costs less than a million strings.
  const counts = new Int32Array(TABLE_SIZE)
  let total = 0

  function tokenise(text: string): Tokens {
    const tokens: Tokens = { ids: [], starts: [], ends: [] }
    for (const { 0: token, index } of text.matchAll(tokenPattern)) {
      if (!vocabulary.has(token)) vocabulary.set(token, vocabulary.size + 1)
      tokens.ids.push(vocabulary.get(token) ?? 0)
      tokens.starts.push(index)
      tokens.ends.push(index + token.length)
    }
    return tokens
  }

  /** The table slots of the 1-gram, 2-gram and so on that end at `index`. */
  function slotsAt(ids: readonly number[], index: number): number[] {
    const slots = []
    for (let back = 0, hash = 0; back < ORDER && back <= index; back++) {
      hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) + Math.imul(ids[index - back] ?? 0, 0x9e3779b1)
      slots.push((hash >>> 10) % TABLE_SIZE)
    }
    return slots
  }

  function count(ids: readonly number[], from: number, amount: number) {
    for (let index = from; index < ids.length; index++) {
      for (const slot of slotsAt(ids, index)) counts[slot] = (counts[slot] ?? 0) + amount
    }
  }

  function logLikelihood(ids: readonly number[], from: number): number {
    const seen = (slot: number | undefined) => Math.max(0, counts[slot ?? 0] ?? 0)
    let sum = 0
    for (let index = from; index < ids.length; index++) {
      const [grams, contexts] = [slotsAt(ids, index), slotsAt(ids, index - 1)]
      let chance = (seen(grams[0]) + 0.3) / (total + 30)
      for (let length = 1; length < grams.length; length++) {
        const context = seen(contexts[length - 1])
        chance = (Math.min(seen(grams[length]), context) + SMOOTHING * chance) / (context + SMOOTHING)
      }
      sum += Math.log(chance) + TOKEN_COST
    }
    return sum
  }

  const byPath = new Map(
    files.map((file) => {
      const text = withoutComments(file)
      const tokens = tokenise(text)
      count(tokens.ids, 0, 1)
      total += tokens.ids.length
      return [file.path, { text, original: file.text, ...tokens }]
    }),
  )

  return (wholeEdit) => {
    const file = byPath.get(wholeEdit.path)
    if (!file) return 0
    const edit = narrowed(file.original, wholeEdit)
    const [first, past] = [firstIndex(file.ends, edit.start), firstIndex(file.starts, edit.end + 1)]
    const start = Math.min(edit.start, file.starts[first] ?? Infinity)
    const end = Math.max(edit.end, file.ends[past - 1] ?? 0)
    const rewritten = tokenise(
      file.text.slice(start, edit.start) + edit.text + file.text.slice(edit.end, end),
    ).ids
    const lead = file.ids.slice(Math.max(0, first - ORDER + 1), first)
    const trail = file.ids.slice(past, past + ORDER - 1)
    const old = [...lead, ...file.ids.slice(first, past), ...trail]
    // The code in question must not vouch for itself.
    count(old, lead.length, -1)
    const gain =
      logLikelihood([...lead, ...rewritten, ...trail], lead.length) - logLikelihood(old, lead.length)
    count(old, lead.length, 1)
    return gain * Math.min(1, Math.sqrt(total / ENOUGH_TOKENS))
  }
}
