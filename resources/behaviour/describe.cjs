// Turns a live value into the tree that src-main/proof/behaviour/value.ts defines.
'use strict'
const { createHash } = require('node:crypto')
const { types } = require('node:util')
const { attempt, scope } = require('./scope.cjs')

const MOST_PARTS = 3000
const DEEPEST = 24
const LONGEST_TEXT = 20_000

const sourceOf = (value) => Function.prototype.toString.call(value)
const opaque = (type, text) => ({ kind: 'opaque', type, text })
const typeOf = (value) => attempt(() => String(Object.getPrototypeOf(value).constructor.name)) || 'Object'
const isPlain = (prototype) => prototype === null || Object.getPrototypeOf(prototype) === null
const textual = ['URL', 'URLSearchParams']

/** What stands in an input for a callback, or for a value that could not be copied, and what it stands for. */
const standIns = new WeakMap()

function* lineageOf(value) {
  for (let at = Object.getPrototypeOf(value); !isPlain(at); at = Object.getPrototypeOf(at)) yield at
}

function hidesState(value) {
  const hides = ({ constructor }) =>
    /\[native code\]|\.#\w|_private(Get|Set|Add)|PrivateField/.test(
      attempt(() => sourceOf(constructor)) ?? '',
    )
  return [...lineageOf(value)].some(hides)
}

/** Half of a long text could be half of a secret, so only its hash is kept. */
const long = (type, text) =>
  opaque(type, `${text.length} long, hash ${createHash('sha256').update(text).digest('hex').slice(0, 8)}`)

class Describer {
  parts = 0
  #above = []

  /** `recipeOf` is given for an input, which must be made again. A result is only looked at. */
  constructor(recipeOf) {
    this.recipeOf = recipeOf
  }

  all = (values) => Array.from(values, (value) => this.of(value))

  of(value) {
    this.parts += typeof value === 'string' ? 1 + (value.length >> 8) : 1
    switch (typeof value) {
      case 'string':
        return value.length > LONGEST_TEXT ? long('string', value) : value
      case 'boolean':
        return value
      case 'number':
        if (Object.is(value, -0)) return { kind: 'number', text: '-0' }
        return Number.isFinite(value) ? value : { kind: 'number', text: String(value) }
      case 'bigint':
        return { kind: 'bigint', text: String(value) }
      case 'undefined':
        return { kind: 'undefined' }
      case 'symbol':
        return this.#named(value) ?? opaque('symbol', value.description)
    }
    if (value === null) return null
    if (standIns.has(value)) return standIns.get(value)
    if (this.#above.includes(value)) return { kind: 'cycle', text: String(this.#above.indexOf(value)) }
    if (this.parts > MOST_PARTS || this.#above.length > DEEPEST) return opaque('large value')
    this.#above.unshift(value)
    const described = attempt(() =>
      typeof value === 'function' ? this.#function(value) : this.#object(value),
    )
    this.#above.shift()
    return described ?? opaque(typeOf(value))
  }

  #named(value) {
    const text = scope.nameOf(value)
    return text ? { kind: 'named', text } : undefined
  }

  #function(value) {
    if (!this.recipeOf) return opaque('function')
    const recipe = this.recipeOf(value)
    if (recipe) return recipe
    const text = sourceOf(value)
    const isWritten = !/^class\b|\[native code\]/.test(text)
    return this.#named(value) ?? (isWritten ? { kind: 'callback', text } : opaque('function'))
  }

  #fields(value, keys = Object.keys(value)) {
    const read = (key) =>
      this.recipeOf && Object.getOwnPropertyDescriptor(value, key)?.get ? undefined : this.of(value[key])
    const entries = keys.map((key) => [key, read(key)])
    if (entries.some(([, field]) => field === undefined)) throw new Error('A getter must not be run.')
    return entries
  }

  #object(value) {
    const type = typeOf(value)
    if (types.isProxy(value)) return opaque('Proxy')
    const recipe = this.recipeOf?.(value)
    if (recipe) return recipe
    if (Array.isArray(value) || types.isSet(value) || types.isArgumentsObject(value)) {
      if ((value.length ?? value.size) > MOST_PARTS) return opaque('large value')
      return { kind: 'list', type: types.isSet(value) ? 'Set' : 'Array', items: this.all(value) }
    }
    if (types.isMap(value)) return { kind: 'map', type: 'Map', entries: Array.from(value, this.all) }
    if (types.isTypedArray(value)) {
      if (value.length > MOST_PARTS) return long(type, value.join())
      return { kind: 'list', type, items: this.all(value) }
    }
    if (types.isDate(value)) return { kind: 'native', type: 'Date', text: value.toJSON() ?? 'invalid' }
    if (types.isRegExp(value)) return { kind: 'native', type: 'RegExp', text: String(value) }
    if (textual.includes(type) && value[Symbol.toStringTag] === type)
      return { kind: 'native', type, text: String(value) }
    if (
      types.isNativeError(value) ||
      [...lineageOf(value)].some((each) => each.constructor.name === 'Error')
    ) {
      const keys = Object.keys(value).filter((key) => !['stack', 'message', 'name'].includes(key))
      const text = String(value.message).slice(0, LONGEST_TEXT)
      return { kind: 'error', type, text, entries: this.#fields(value, keys) }
    }
    const prototype = Object.getPrototypeOf(value)
    if (isPlain(prototype) && type === 'Object')
      return { kind: 'map', type: prototype ? 'Object' : 'bare', entries: this.#fields(value) }
    if (this.recipeOf) return hidesState(value) ? opaque(type) : this.#instance(value, Object.keys(value))
    // Getters are the only view of private fields.
    const getters = [...lineageOf(value)].flatMap((each) =>
      Object.entries(Object.getOwnPropertyDescriptors(each)).flatMap(([key, field]) =>
        'get' in field ? [key] : [],
      ),
    )
    const keys = [...Object.keys(value), ...(hidesState(value) ? getters : [])]
    return keys.length === 0 && hidesState(value) ? opaque(type) : this.#instance(value, keys)
  }

  #instance(value, keys) {
    return { kind: 'instance', type: typeOf(value), entries: this.#fields(value, keys) }
  }
}

module.exports = { Describer, standIns }
