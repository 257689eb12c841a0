// For a model that can't drive tools: one suspect line in, a corrected line out, and the tests judge it.
import type { Suspect } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Desk } from '../desk.ts'
import { failuresOf, isFailing } from '../failures.ts'
import { saveText } from '../save.ts'
import { type Place, suspectPlaces } from './places.ts'
import { candidateIn, questionOn } from './question.ts'

const ROUNDS = 4
const MOST_QUESTIONS = 200
/** So many answers in a row with no line of code in them show that the model won't play along. */
const MOST_USELESS_ANSWERS = 3

/** Keeps the line if it makes a failing test pass and breaks none. */
async function tryLine(desk: Desk, { path, lines, index }: Place, candidate: string): Promise<boolean> {
  const { bench, keeper } = desk
  try {
    if (!(await saveText(desk, path, lines.with(index, candidate).join('\n')))) return false
    const { verdict } = await bench.trial()
    if (verdict.proof !== 'proven') return false
    keeper.described = {
      title: `Correct line ${index + 1} of ${path}`,
      reason: `The model rewrote one line that the failing tests point at. ${verdict.reasons.join(' ')}`,
    }
    await keeper.keep()
    return true
  } catch (error) {
    if (error instanceof Refusal && error.code === 'invalid') return false
    throw error
  } finally {
    // A guess is not work to be kept when the run ends early.
    await bench.discard()
  }
}

export async function fixLineByLine(desk: Desk, suspects: readonly Suspect[]): Promise<void> {
  const { bench, masker, line } = desk
  const model = await line.model()
  const tried = new Set<string>()
  let asked = 0
  let useless = 0

  async function fixOne(failures: string[]): Promise<boolean> {
    const places = await suspectPlaces(desk, suspects)
    for (let round = 0; round < ROUNDS; round++) {
      for (const place of places) {
        if (++asked > MOST_QUESTIONS || useless >= MOST_USELESS_ANSWERS) return false
        bench.progress({
          phase: 'agent',
          label: `Asking ${model.name} about ${place.path}:${place.index + 1}`,
        })
        const reply = await model.complete(questionOn(place, failures, round))
        const candidate = candidateIn(reply.text, place)
        useless = candidate === null ? useless + 1 : 0
        const key = JSON.stringify([place.path, place.index, candidate?.replace(/[\s;]/g, '')])
        if (!candidate || tried.has(key)) continue
        tried.add(key)
        if (await tryLine(desk, place, candidate)) return true
      }
    }
    return false
  }

  for (let tests = bench.currentTests(); isFailing(tests); tests = bench.currentTests()) {
    if (!(await fixOne(await failuresOf(tests, bench, masker)))) return
  }
}
