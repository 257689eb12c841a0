import type { Usage } from '../../src-main/core/model.ts'

export const number = (amount: number): string => amount.toLocaleString('en-US')

/** `count(2, 'file')` is "2 files". */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${number(amount)} ${amount === 1 ? one : many}`

export function duration(ms: number): string {
  if (ms < 950) return `${Math.round(ms)} ms`
  const seconds = Math.round(ms / 1000)
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

export function ago(at: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 24 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${count(Math.floor(minutes / 1440), 'day')} ago`
}

export const dateTime = (at: string): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export const clock = (at: string): string => new Date(at).toTimeString().slice(0, 8)

export function tokens({ inputTokens, outputTokens, dollars }: Usage): string {
  return (
    count(inputTokens + outputTokens, 'token') +
    (dollars ? ` · $${dollars.toFixed(dollars < 1 ? 3 : 2)}` : '')
  )
}

export const shortHash = (hash: string): string => hash.slice(0, 8)

export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const lineRange = (start: number, end = start): string =>
  start === end ? `${start}` : `${start}–${end}`
