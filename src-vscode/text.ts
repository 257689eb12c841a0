// Titles, reasons and comments come from models and other people, and VS Code reads markup in several places.
import type { Progress } from './contract.ts'

const ZERO_WIDTH_SPACE = '\u200b'

/** For notifications and prompts, where `[label](command:…)` would be a link that runs a command. */
export const withoutLinks = (text: string) => text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`)

/** For one line of a tree, a list, a lens or the status bar, where `$(name)` would be an icon. */
export const oneLine = (text: string) =>
  text.replaceAll(/\s+/g, ' ').trim().replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`)

/** Markdown that shows the text as it is. */
export const asMarkdown = (text: string) =>
  text
    .split(/\r\n|[\r\n]/)
    .map((line) => line.trim().replaceAll(/[!-/:-@[-`{-~]/g, '\\$&'))
    .filter(Boolean)
    .join('\n\n')

export const count = (amount: number, noun: string) => `${amount} ${noun}${amount === 1 ? '' : 's'}`

export const paragraphs = (...parts: (string | null | undefined | false)[]) =>
  parts.filter(Boolean).join('\n\n')

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))

export function progressText({ label, done, total }: Progress): string {
  if (done === null) return label
  return total === null ? `${label}: ${done}` : `${label}: ${done} of ${total}`
}
