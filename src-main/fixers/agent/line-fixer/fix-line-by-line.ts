// For a model that can't drive tools: one suspect line in, a corrected line out, and the tests judge it.
import type { Suspect } from '../../../core/ports.ts'
import { Refusal } from '../../../core/refusal.ts'
import { saveText } from '../editing/save.ts'
import { failuresOf, isFailing } from '../failures.ts'
import type { ToolContext } from '../tool-context.ts'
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
async function saveLine(
  context: ToolContext,
  { path, lines, index }: Place,
  candidate: string,
): Promise<boolean> {
  try {
    return await saveText(context, path, lines.with(index, candidate).join('\n'))
  } catch (error) {
    if (error instanceof Refusal) return false
    throw error
  }
}

/** Keeps the line if it makes a failing test pass and breaks none. */
async function tryLine(context: ToolContext, place: Place, candidate: string): Promise<boolean> {
  const { editSession, drafter } = context
  try {
    if (!(await saveLine(context, place, candidate))) return false
    const { verdict } = await editSession.trial()
    if (verdict.proof !== 'proven') return false
    drafter.described = {
      title: `Correct line ${place.index + 1} of ${place.path}`,
      reason: `The model rewrote a line that the failing tests point at. ${verdict.reasons.join(' ')}`,
      modelRisk: {
        level: 'high',
        reason: 'It is one guess of many, which may fit the tests and still be wrong.',
      },
    }
    await drafter.keep()
    return true
  } finally {
    // A guess is not work to be kept when the run ends early.
    await editSession.discard()
  }
}

const keyOf = ({ path, index }: Place) => `${path}:${index + 1}`

export async function fixLineByLine(context: ToolContext, suspects: readonly Suspect[]): Promise<void> {
  const { editSession, masker, modelSession } = context
  const model = await modelSession.model()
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
      editSession.progress({ phase: 'agent', label: `Asking ${model.name} about ${keyOf(place)}` })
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
        if (await tryLine(context, place, part)) return true
      }
    }
    return false
  }

  for (let tests = editSession.currentTests(); isFailing(tests); tests = editSession.currentTests()) {
    if (!(await fixOne(await suspectPlaces(context, suspects), await failuresOf(tests, editSession, masker))))
      return
  }
}
