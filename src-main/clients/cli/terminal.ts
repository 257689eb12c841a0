import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { styleText } from 'node:util'

export type Style = Parameters<typeof styleText>[0]

/** Text from a model, a patch or a file must not be able to steer the terminal. */
export const plain = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')

/** Coloured only on a terminal that wants colour. */
export const paint = (style: Style, text: string): string => styleText(style, plain(text))

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ')

/** Plain rows, with every column but the last padded to one width. */
export function table(rows: string[][]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const widths = (rows[0] ?? []).map((_, column) => width(column))
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => plain(line(row).trimEnd())).join('\n')
}

/** Asks on the terminal, without showing what is typed. */
export async function askSecret(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const reader = createInterface({ input: process.stdin, output: nowhere, terminal: true })
  process.stderr.write(question)
  try {
    return await reader.question(question)
  } finally {
    reader.close()
    process.stderr.write('\n')
  }
}
