import type { EventRow } from '../../core/audit/chain.ts'

const columns = [
  'seq',
  'at',
  'actor',
  'role',
  'identity',
  'door',
  'action',
  'summary',
  'projectId',
  'changeId',
  'runId',
  'data',
  'previous',
  'hash',
] as const satisfies (keyof EventRow)[]

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n']/
/** Such as the id 00412e17, which a spreadsheet would round to a number, or 3/4, which it would make a date. */
const VALUE = /^(?=.*\d)[\d\s.,:/%$()e+-]+$|^(true|false)$/i

function cell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '')
  const asText = FORMULA.test(value) || VALUE.test(value) ? `'${value}` : value
  return `"${asText.replaceAll('"', '""')}"`
}

export async function* csvExport(pages: AsyncIterable<EventRow[]>): AsyncGenerator<string> {
  // Without the BOM, Excel does not read the file as UTF-8.
  yield `\uFEFF${columns.join(',')}\r\n`
  for await (const rows of pages)
    yield rows.map((row) => `${columns.map((column) => cell(row[column])).join(',')}\r\n`).join('')
}
