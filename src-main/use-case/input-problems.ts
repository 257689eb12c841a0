// What is wrong with an input, in words that need no knowledge of the schema library.
import type { z } from 'zod'
import { count, firstFew } from '../core/words.ts'

const kinds: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object with named fields',
  record: 'an object with named fields',
}

const formats: Record<string, string> = { url: 'a URL', uuid: 'an id', date: 'a day', datetime: 'a time' }

const oneOf = (values: readonly unknown[]) =>
  `must be ${values.length > 1 ? 'one of ' : ''}${firstFew(values.map(String), 12)}`

function bound(origin: string, limit: number, least: boolean, inclusive = true): string {
  const within = least ? 'at least' : 'at most'
  if (origin !== 'string' && origin !== 'array')
    return `must be ${inclusive ? within : least ? 'above' : 'below'} ${limit.toLocaleString('en-US')}`
  if (least && limit === 1) return 'must not be empty'
  return `must have ${within} ${count(limit, origin === 'string' ? 'character' : 'item')}`
}

/** Zod asks this only where the schema has no message of its own. */
export const plainly: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing'
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${kinds[issue.expected] ?? 'another kind of value'}`
    case 'too_small':
      return bound(issue.origin, Number(issue.minimum), true, issue.inclusive)
    case 'too_big':
      return bound(issue.origin, Number(issue.maximum), false, issue.inclusive)
    case 'invalid_value':
      return oneOf(issue.values)
    case 'invalid_format':
      return issue.format in formats ? `must be ${formats[issue.format]}` : 'is not in the right form'
    case 'unrecognized_keys':
      return `has no field called ${firstFew(issue.keys)}`
    case 'invalid_key':
      return 'is not a name that can be used here'
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? oneOf(issue.options)
        : (issue.errors[0]?.[0]?.message ?? 'is not valid')
    default:
      return 'is not valid'
  }
}

const spaced = (name: string) => name.replaceAll(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)

/** Such as "ports, item 1", or "turns (in budget)". */
function placeOf(path: readonly PropertyKey[]): string {
  const parts = path.map((key) => (typeof key === 'number' ? `item ${key + 1}` : String(key)))
  const item = path.findIndex((key) => typeof key === 'number')
  if (item >= 0) return parts.slice(Math.max(0, item - 1)).join(', ')
  return parts.length > 1 ? `${parts.at(-1)} (in ${parts.at(-2)})` : (parts[0] ?? 'The input')
}

const MOST_SHOWN = 10

/** A line for each. With `asLabels`, fields are named as a form shows them, and not as JSON spells them. */
export function describeProblems(issues: readonly z.core.$ZodIssue[], asLabels: boolean): string {
  const lines = issues.slice(0, MOST_SHOWN).map(({ path, message }) => {
    const place = placeOf(path)
    return `${asLabels ? spaced(place).replace(/^./, (letter) => letter.toUpperCase()) : place}: ${message}`
  })
  const rest = issues.length - lines.length
  return [...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n')
}
