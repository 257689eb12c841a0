/** Code runs at three to four characters a token. Erring low keeps a prompt inside its window. */
const CHARACTERS_PER_TOKEN = 3

export const tokensFor = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN)

export const tokensIn = (text: string): number => tokensFor(text.length)

/** The start and the end of a text that is longer than `tokens`. Mask it first: half a secret is not found. */
export function clip(text: string, tokens: number): string {
  const room = Math.floor(tokens * CHARACTERS_PER_TOKEN)
  if (text.length <= room) return text
  const kept = Math.max(room - 50, 30)
  const head = text.slice(0, Math.ceil(kept * 0.7))
  const tail = text.slice(head.length - kept)
  return `${head}\n[${text.length - kept} characters left out]\n${tail}`.toWellFormed()
}

/** The first items, as many as fit in `tokens` together. */
export function thoseThatFit(items: readonly string[], tokens: number): string[] {
  let left = tokens
  const firstOver = items.findIndex((item) => (left -= tokensIn(item) + 1) < 0)
  return items.slice(0, firstOver === -1 ? items.length : firstOver)
}
