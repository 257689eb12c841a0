import { Refusal } from '../core/refusal.ts'

/** Throws if any text in the input is not Unicode. Stored, it would turn into something else. */
export function refuseBrokenText(input: unknown): void {
  const waiting: [field: string, value: unknown][] = [['The input', input]]
  for (const [field, value] of waiting) {
    if (!field.isWellFormed() || (typeof value === 'string' && !value.isWellFormed())) {
      throw new Refusal(
        'invalid',
        `${field.toWellFormed()}: holds half of a character, such as an emoji that was cut, or bytes that are not UTF-8. Send whole characters, in UTF-8.`,
      )
    }
    if (Array.isArray(value)) for (const item of value) waiting.push([field, item])
    else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value))
      for (const entry of Object.entries(value)) waiting.push(entry)
  }
}
