// For a model that can't drive tools: one suspect line in, a corrected line out, and the tests judge it.
import type { Suspect } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Desk } from '../desk.ts'
import { saveText } from '../editing/save.ts'
import { failuresOf, isFailing } from '../failures.ts'
import { partsOf } from './parts.ts'
import { type Place, suspectPlaces } from './places.ts'
import { bareQuestion, candidateIn, inventsName, questionInContext } from './question.ts'

/** A small model's answers are cheap and scattered, so it gives more of them. */
const SAMPLES = { small: 12, other: 3 }
const BARE_SAMPLES = 9
const MOST_QUESTIONS = 200
/** When its first answers hold no line of code, the model won't play along. */
const PATIENCE = { small: 10, other: 3 }

/** False when it changes nothing, or a guard refuses it. */
async function saveLine(desk: Desk, { path, lines, index }: Place, candidate: string): Promise<boolean> {
  try {
    return await saveText(desk, path, lines.with(index, candidate).join('\n'))
  } catch (error) {
    if (error instanceof Refusal) return false
    throw error
  }
}

/** Keeps the line if it makes a failing test pass and breaks none. */
async function tryLine(desk: Desk, place: Place, candidate: string): Promise<boolean> {
  const { bench, keeper } = desk
  try {
    if (!(await saveLine(desk, place, candidate))) return false
    const { verdict } = await bench.trial()
    if (verdict.proof !== 'proven') return false
    keeper.described = {
      title: `Correct line ${place.index + 1} of ${place.path}`,
      reason: `The model rewrote a line that the failing tests point at. ${verdict.reasons.join(' ')}`,
      modelRisk: {
        level: 'high',
        reason: 'It is one guess of many, which may fit the tests and still be wrong.',
      },
    }
    await keeper.keep()
    return true
  } finally {
    // A guess is not work to be kept when the run ends early.
    await bench.discard()
  }
}

const keyOf = ({ path, index }: Place) => `${path}:${index + 1}`

export async function fixLineByLine(desk: Desk, suspects: readonly Suspect[]): Promise<void> {
  const { bench, masker, channel } = desk
  const model = await channel.model()
  const { small } = model.facts
  const size = small ? 'small' : 'other'
  const samples = new Map<string, number>()
  const samplesOf = (place: Place) => samples.get(keyOf(place)) ?? 0
  const tried = new Set<string>()
  let asked = 0
  let playsAlong = false

  /** A line gets turns in inverse proportion to its rank, which is about how often it holds the fault. */
  function nextPlace(places: Place[]): Place | undefined {
    if (asked >= (playsAlong ? MOST_QUESTIONS : PATIENCE[size])) return undefined
    const wait = (place: Place) => (samplesOf(place) + 1) * (places.indexOf(place) + 1)
    return places.filter((place) => samplesOf(place) < SAMPLES[size]).sort((a, b) => wait(a) - wait(b))[0]
  }

  async function fixOne(places: Place[], failures: string[]): Promise<boolean> {
    for (let place = nextPlace(places); place; place = nextPlace(places)) {
      const { path, lines, index } = place
      const bare = small && samplesOf(place) < BARE_SAMPLES
      const failure = failures.find((entry) => entry.includes(path)) ?? failures[0] ?? ''
      samples.set(keyOf(place), samplesOf(place) + 1)
      asked += 1
      bench.progress({ phase: 'agent', label: `Asking ${model.name} about ${keyOf(place)}` })
      const reply = await model.complete(
        bare ? bareQuestion(place) : questionInContext(place, failure, small),
      )
      const candidate = candidateIn(reply.text, place)
      if (candidate === null) continue
      playsAlong = true
      for (const part of partsOf(lines[index] ?? '', candidate)) {
        const guess = `${keyOf(place)} ${part}`
        if (tried.has(guess) || inventsName(part, place)) continue
        tried.add(guess)
        if (await tryLine(desk, place, part)) return true
      }
    }
    return false
  }

  for (let tests = bench.currentTests(); isFailing(tests); tests = bench.currentTests()) {
    if (!(await fixOne(await suspectPlaces(desk, suspects), await failuresOf(tests, bench, masker)))) return
  }
}
