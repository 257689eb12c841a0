// Values as their language would write them.
import { type Compound, isCompound, isFromFactory, partsOf, type Value } from './value.ts'

export type Language = 'javascript' | 'python'

const hidden = /[\p{C}\p{Zl}\p{Zp}\u00a0]/gu

function quoted(text: string, language: Language): string {
  const escape = (character: string) => {
    const code = character.codePointAt(0)!.toString(16)
    if (code.length <= 4) return `\\u${code.padStart(4, '0')}`
    return language === 'python' ? `\\U${code.padStart(8, '0')}` : `\\u{${code}}`
  }
  return JSON.stringify(text).replaceAll(hidden, escape)
}

const byteText = (text: string) =>
  text.replaceAll(
    /[^ -~]|["\\]/g,
    (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0').slice(-2)}`,
  )

function javaScriptText(value: Compound, of: (value: Value) => string): string | undefined {
  const { kind, type = '', text = '', items = [], entries = [] } = value
  const keyText = (key: Value) =>
    key === '__proto__'
      ? '["__proto__"]'
      : typeof key === 'string' && /^[a-z_$][\w$]*$/i.test(key)
        ? key
        : of(key)
  const fields = () =>
    entries.length > 0
      ? `{ ${entries.map(([key, field]) => `${keyText(key)}: ${of(field)}`).join(', ')} }`
      : '{}'
  switch (kind) {
    case 'bigint':
      return `${text}n`
    case 'list': {
      const list = `[${items.map(of).join(', ')}]`
      return type === 'Array' ? list : type === 'Buffer' ? `Buffer.from(${list})` : `new ${type}(${list})`
    }
    case 'map':
      if (type === 'Map')
        return `new Map([${entries.map((entry) => `[${entry.map(of).join(', ')}]`).join(', ')}])`
      return type === 'bare' ? `Object.assign(Object.create(null), ${fields()})` : fields()
    case 'instance':
      return `${type} ${fields()}`
    case 'native':
      return type === 'RegExp' ? text : `new ${type}(${of(text)})`
    case 'callback':
      return text.replaceAll(/\s+/g, ' ')
    default:
      return undefined
  }
}

function pythonText(value: Compound, of: (value: Value) => string): string | undefined {
  const { kind, type = '', text = '', items = [], entries = [] } = value
  switch (kind) {
    case 'float':
      return /\d/.test(text) ? text : `float("${text}")`
    case 'bytes':
      return type === 'bytes' ? `b"${byteText(text)}"` : `${type}(b"${byteText(text)}")`
    case 'list': {
      const inner = items.map(of).join(', ')
      if (type === 'list') return `[${inner}]`
      if (type === 'tuple') return `(${inner}${items.length === 1 ? ',' : ''})`
      if (!type.endsWith('set')) return `${type}(${inner})`
      return type === 'set' && inner ? `{${inner}}` : `${type}(${inner && `{${inner}}`})`
    }
    case 'map':
      return `{${entries.map((entry) => entry.map(of).join(': ')).join(', ')}}`
    case 'record':
    case 'instance':
      return `${type}(${of({ kind: 'call', entries })})`
    default:
      return undefined
  }
}

export function sourceOf(value: Value, language: Language): string {
  const of = (inner: Value) => sourceOf(inner, language)
  const isPython = language === 'python'
  if (typeof value === 'string') return quoted(value, language)
  if (!isCompound(value)) {
    const text = String(value)
    return isPython ? ({ null: 'None', true: 'True', false: 'False' }[text] ?? text) : text
  }
  const { kind, type = '', text = '', items = [], entries = [] } = value
  const making = isPython || isFromFactory(value) ? type : `new ${type}`
  if (type === 'yields') return `yields [${items.map(of).join(', ')}]`
  switch (kind) {
    case 'call':
      return [...items.map(of), ...entries.map(([key, field]) => `${key as string}=${of(field)}`)].join(', ')
    case 'made':
      return items
        .map((call, at) => `${at === 0 ? making : `.${(call as Compound).text}`}(${of(call)})`)
        .join('')
    case 'error':
      return `${making}(${text && of(text)})`
    case 'undefined':
      return 'undefined'
    case 'cycle':
      return '<itself>'
    case 'opaque':
      return `<${[type, text].filter(Boolean).join(', ')}>`
    default:
      return (isPython ? pythonText : javaScriptText)(value, of) ?? text
  }
}

/** Whether its source makes an equal value, with nothing imported. */
export function isLiteral(value: Value, language: Language): boolean {
  const isPlain = ({ kind, type = '', entries = [] }: Compound) =>
    entries.every(([key]) => isLiteral(key, language)) &&
    (kind === 'list'
      ? type !== 'yields' && (language === 'javascript' || /^(list|tuple|set|frozenset)$/.test(type))
      : kind === 'native'
        ? language === 'javascript'
        : ['call', 'map', 'undefined', 'number', 'float', 'bigint', 'bytes'].includes(kind))
  return partsOf(value).every((part) => !isCompound(part) || isPlain(part))
}
