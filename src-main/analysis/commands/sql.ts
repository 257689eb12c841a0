import { lineIndex } from '../../languages/line-index.ts'
import type { Sighting } from '../sighting.ts'
import { UNKNOWN } from './words.ts'

const everyRow = String.raw`(?![^]*\bWHERE\b(?!\s+(TRUE|1|\d+\s*=\s*\d+)\s*$))`

/** Tried on one statement, without its comments and with its strings emptied. */
const sqlRules: { pattern: RegExp; reason: string }[] = [
  {
    pattern:
      /\bDROP\s+(TABLE|DATABASE|SCHEMA|KEYSPACE|TABLESPACE|OWNED|USER|ROLE|SEQUENCE|MATERIALIZED)\b|\bDROP\b[^]*\bCASCADE\s*$/i,
    reason: 'It drops part of a database, with the data in it.',
  },
  {
    pattern:
      /\bALTER\s+TABLE\b[^]*\bDROP\s+(?!(CONSTRAINT|DEFAULT|NOT|INDEX|KEY|FOREIGN|PRIMARY|CHECK|IDENTITY|EXPRESSION)\b)/i,
    reason: 'It drops a column, with the data in it.',
  },
  { pattern: /(^|\b(BEGIN|THEN|ELSE|LOOP))\s*TRUNCATE\b(?!\s*\()/i, reason: 'It empties a table.' },
  {
    pattern: new RegExp(String.raw`(\bDELETE\s+FROM|^\s*DELETE)\b${everyRow}`, 'i'),
    reason: 'It deletes every row of a table.',
  },
  {
    pattern: new RegExp(String.raw`^\s*UPDATE\s[^]*\bSET\b${everyRow}`, 'i'),
    reason: 'It overwrites every row of a table.',
  },
  {
    pattern: new RegExp(
      String.raw`^\s*(${UNKNOWN}|\\[!i]|\.(shell|system|read)\b|SOURCE\s)|(^|\b(BEGIN|THEN|ELSE|LOOP))\s*EXEC(UTE)?\b|\bDROP\s+${UNKNOWN}`,
      'i',
    ),
    reason: "It runs SQL that can't be known from the text.",
  },
]

// Dialects disagree on whether a backslash escapes a quote and on whether # starts a comment, so both readings count.
const readings = [
  /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'|"[^"]*"|`[^`]*`/g,
  /(?:--|#)[^\n]*|\/\*!\d*|\/\*[^]*?(?:\*\/|$)|'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`[^`]*`/g,
]

const blank = (token: string) => token.replace(/[^\n]/g, /^['"`]/.test(token) ? '_' : ' ')

export function destructiveSql(sql: string): Sighting[] {
  const place = lineIndex(sql)
  const byEnd = new Map<number, Sighting>()
  for (const reading of readings) {
    for (const { 0: statement, index } of sql.replace(reading, blank).matchAll(/[^;\s][^;]*/g)) {
      const rule = sqlRules.find(({ pattern }) => pattern.test(statement))
      const end = index + statement.trimEnd().length
      if (!rule || byEnd.has(end)) continue
      const command = sql.slice(index, end).replace(/\s+/g, ' ')
      byEnd.set(end, {
        reason: rule.reason,
        key: command,
        command,
        line: place(index).line,
        endLine: place(end).line,
      })
    }
  }
  return [...byEnd.values()]
}
