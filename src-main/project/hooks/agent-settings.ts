// Adds an entry to the hooks in an agent's settings file, and takes it out again. The rest of the text stays.
import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser'
import { Refusal } from '../../core/refusal.ts'

type Fields = Record<string, unknown>

const BOM = '\uFEFF'

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function read(text: string, file: string, event: string): { hooks: Fields; entries: unknown[] } {
  const errors: ParseError[] = []
  const settings: unknown = parse(text.replace(BOM, ' '), errors, { allowTrailingComma: true })
  const refuse = (why: string) =>
    new Refusal('invalid', `${file} ${why}, so it is left as it is. Correct it first.`)
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    throw refuse(`is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`)
  }
  const hooks = isFields(settings) ? (settings.hooks === undefined ? {} : settings.hooks) : null
  const entries: unknown = isFields(hooks) && (hooks[event] === undefined ? [] : hooks[event])
  if (!isFields(hooks) || !Array.isArray(entries))
    throw refuse(`has no place for a list under hooks.${event}`)
  return { hooks, entries }
}

function edited(text: string, path: JSONPath, value: unknown): string {
  const [bom, body] = text.startsWith(BOM) ? [BOM, text.slice(1)] : ['', text]
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? '  '
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent[0] === ' ' ? indent.length : 4,
  }
  return bom + applyEdits(body, modify(body, path, value, { formattingOptions }))
}

/** Where the command is: an entry of its own, or one hook of a group that the user has added to. */
function placeOf(entries: unknown[], command: string): JSONPath | null {
  const runsIt = (hook: unknown) => isFields(hook) && hook.command === command
  for (const [index, entry] of entries.entries()) {
    const group: unknown[] = isFields(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry]
    if (group.some(runsIt)) return group.length === 1 ? [index] : [index, 'hooks', group.findIndex(runsIt)]
  }
  return null
}

interface HookEntry {
  /** For messages. */
  file: string
  event: string
  command: string
}

export function withHook(text: string, { file, event, command }: HookEntry, entry: object): string {
  const { entries } = read(text, file, event)
  return placeOf(entries, command) ? text : edited(text, ['hooks', event, -1], entry)
}

export function withoutHook(text: string, { file, event, command }: HookEntry): string {
  const { hooks, entries } = read(text, file, event)
  const place = placeOf(entries, command)
  if (!place) return text
  if (place.length > 1 || entries.length > 1) return edited(text, ['hooks', event, ...place], undefined)
  return edited(text, Object.keys(hooks).length > 1 ? ['hooks', event] : ['hooks'], undefined)
}
