// Whatever a user, a model or a project wrote goes through one of these, and so stays text.
import { visible } from './wording.ts'

const oneLine = (value: string) => visible(value.replaceAll(/\s*[\r\n]\s*/g, ' ').trim())

/** Markup, an underscore that is not inside a word, and what GitHub would make a link of. */
const ACTIVE = /[\\`*[\]<>|~&#$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu

export const text = (value: string): string =>
  oneLine(value)
    .replaceAll(ACTIVE, '\\$&')
    .replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&')
    // No escape stops a mention from notifying someone, but a word joiner does.
    .replaceAll('@', '@\u2060')

/** Keeps the text's own lines and paragraphs. */
export const paragraphs = (value: string): string =>
  value
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.split('\n').map(text).join('\\\n'))
    .join('\n\n')

function backticksBeyond(value: string, least: number): string {
  const longest = (value.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
  return '`'.repeat(Math.max(least, longest + 1))
}

export function code(value: string): string {
  const content = oneLine(value) || ' '
  const ticks = backticksBeyond(content, 1)
  const padding = ticks.length > 1 ? ' ' : ''
  return ticks + padding + content + padding + ticks
}

/** In a table, a bar ends the cell even inside a code span, so such a value is shown as plain text. */
export const codeCell = (value: string): string => (value.includes('|') ? text(value) : code(value))

export function fenced(value: string, language: string): string {
  const fence = backticksBeyond(value, 3)
  return `${fence}${language}\n${visible(value.replaceAll('\r\n', '\n').replace(/\n$/, ''))}\n${fence}`
}

export const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n')

export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return ''
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

type Part = string | false | null

export const joined = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n')

/** Nothing, if there is nothing under the heading. */
export function section(heading: string, ...parts: Part[]): string {
  const body = joined(...parts)
  return body && joined(`## ${heading}`, body)
}
