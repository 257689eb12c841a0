import type { Json } from '../../core/audit/audit-event.ts'
import type { EventRow } from '../../core/audit/chain.ts'

const WORDS_IN_EVENT = 150

/** Scripts that are written without spaces are searched letter by letter. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+/gv

/** Only this much of a word counts. Ids and hashes differ early, and would otherwise fill the index. */
const significant = (word: string) => word.slice(0, /^(?=.{0,7}\d)[0-9a-f]{8}/.test(word) ? 8 : 20)

export const wordsOf = (text: string): string[] =>
  (text.normalize('NFKC').toLowerCase().match(WORD) ?? []).map((word) => significant(word).toWellFormed())

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** Every beginning of every word, so that a search for part of a word is a plain look-up. */
export function searchTermsOf(row: EventRow, data: Json): string {
  const texts = [row.action, row.actor, row.changeId, row.runId, row.summary, ...textsIn(data)]
  const terms = new Set<string>()
  for (const word of new Set(wordsOf(texts.join(' '))).values().take(WORDS_IN_EVENT)) {
    let beginning = ''
    for (const letter of word) terms.add((beginning += letter))
  }
  return [...terms].join(' ')
}
