import { createHmac } from 'node:crypto'
import type { Masker } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { chunksOf, findSecrets, joinOverlaps } from './find-secrets.ts'
import { KnownValues } from './known-values.ts'
import { marker } from './markers.ts'
import { looksRandom } from './placeholders.ts'

const remnant = /__SECRET_?(\d|__|\.{3})|SECRET_\d[0-9a-f]{5,}_/i

/** A short word would mask ordinary text wherever it appears, so it is masked only where it is assigned. */
const isDistinctive = (value: string) =>
  value.length >= 8 || (value.length >= 6 && /\d/.test(value) && /\D/.test(value))

/** A person chose it, so it may well be the name of something in the project too. */
const couldBeName = (value: string) => /^[A-Za-z][\w-]{0,39}$/.test(value) && !looksRandom(value)

/** A plain word that is a folder's or a file's name here. In `user/word@host` it is a password. */
function isWordInPath(text: string, { start, end }: { start: number; end: number }): boolean {
  if (!/^[A-Za-z]{1,40}$/.test(text.slice(start, end)) || looksRandom(text.slice(start, end))) return false
  const [before, after] = [text.slice(Math.max(0, start - 40), start), text.slice(end, end + 40)]
  return /^[\w-]*(\/|\.[a-z])/.test(after) || (/\/[\w.-]*$/.test(before) && !after.startsWith('@'))
}

export interface LearningMasker extends Masker {
  learn(path: string, text: string): Promise<void>
  /** The marker for any text, which `restore` then knows. */
  markerFor(value: string): string
  /** The secrets so far that could also be names. */
  names(): string[]
  /** From now on, this value is masked only where it is assigned as a secret. */
  takeAsName(value: string): void
}

const SHORTEST_ENCODED = 12

/** In a longer text, base64 spells a value in one of three ways. Its first and last letters depend on the neighbours. */
function encodings(value: string): string[] {
  const bytes = Buffer.from(value)
  if (bytes.length < SHORTEST_ENCODED) return []
  const inBase64 = [0, 1, 2].map((start) =>
    bytes.toString('base64', start, bytes.length - ((bytes.length - start) % 3)),
  )
  return [bytes.toString('hex'), bytes.toString('base64'), ...inBase64]
}

/** How a value is spelled once a program has put it in JSON or in a URL, or encoded it. */
const spellings = (value: string) => [
  value,
  JSON.stringify(value).slice(1, -1),
  encodeURIComponent(value.toWellFormed()),
  ...encodings(value),
]

/**
 * A marker depends only on the secret and `key`, so a stored conversation can be resumed. With a `key` that
 * stays on this computer, whoever reads a marker can't test guesses against it.
 */
export function createMasker(knownSecrets: string[] = [], key = ''): LearningMasker {
  const known = new KnownValues()
  const names = new Set<string>()
  const ordinary = new Set<string>()
  const valuesById = new Map<string, string>()

  function markerFor(value: string): string {
    const digest = createHmac('sha256', key).update(value).digest()
    const id = `${digest.readUInt8(31) % 10}${digest.toString('hex').slice(0, 9)}`
    valuesById.set(id, value)
    return `__SECRET_${id}__`
  }

  function remember(value: string) {
    for (const spelling of new Set(spellings(value))) {
      known.add(spelling)
      markerFor(spelling)
    }
  }

  async function secretsIn(text: string, path?: string) {
    const secrets = await findSecrets(text, path)
    for (const value of new Set(secrets.map(({ start, end }) => text.slice(start, end)))) {
      markerFor(value)
      if (!isDistinctive(value) || ordinary.has(value)) continue
      remember(value)
      if (couldBeName(value)) names.add(value)
    }
    return secrets
  }

  for (const line of knownSecrets.flatMap((secret) => secret.split('\n'))) remember(line.trim())

  return {
    markerFor,
    names: () => [...names],

    takeAsName(value) {
      ordinary.add(value)
      known.delete(value)
    },

    async learn(path, text) {
      await secretsIn(text, path)
    },

    async mask(text, path) {
      const spans: { start: number; end: number }[] = await secretsIn(text, path)
      for await (const { chunk, offset } of chunksOf(text)) {
        for (const span of known.occurrences(text, offset, offset + chunk.length))
          if (!isWordInPath(text, span)) spans.push(span)
      }
      let masked = ''
      let done = 0
      for (const { start, end } of joinOverlaps(spans)) {
        masked += text.slice(done, start) + markerFor(text.slice(start, end))
        done = end
      }
      return masked + text.slice(done)
    },

    restore(text) {
      const rest = text.replace(marker, (found, id: string) => (valuesById.has(id) ? '\n' : found))
      const holdsBareId = (rest.match(/(?<![0-9a-f])\d[0-9a-f]{9}(?![0-9a-f])/gi) ?? []).some((id) =>
        valuesById.has(id.toLowerCase()),
      )
      if (remnant.test(rest) || holdsBareId) {
        throw new Refusal(
          'invalid',
          'The text holds a secret marker that is damaged or stands for nothing. ' +
            'Read the file again and copy each marker exactly, or remove it together with its value.',
        )
      }
      return text.replace(marker, (found, id: string) => valuesById.get(id) ?? found)
    },
  }
}
