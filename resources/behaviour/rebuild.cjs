// Makes live arguments from their description, with the classes of the version that is loaded.
'use strict'
const { standIns } = require('./describe.cjs')
const { attempt, scope } = require('./scope.cjs')

const traps = ['get', 'set', 'has', 'ownKeys', 'getPrototypeOf', 'apply', 'construct', 'deleteProperty']

class Builder {
  /** The type of a value that could not be copied, once the code has used it. */
  missed
  /** The calls of callbacks that gave nothing back, and so were called for their effect. */
  calls = []
  hasCallback = false
  onCall = () => {}
  #above = []

  constructor(describe) {
    this.describe = describe
  }

  all = (values = []) => values.map((value) => this.of(value))

  of(value) {
    if (value === null || typeof value !== 'object') return value
    const { realm } = scope
    const { kind, type, text, items, entries = [] } = value
    switch (kind) {
      case 'undefined':
        return undefined
      case 'number':
        return Number(text)
      case 'bigint':
        return BigInt(text)
      case 'cycle':
        return this.#above[Number(text)]
      case 'named':
        return scope.valueOf(text) ?? this.#unusable(value, text)
      case 'callback':
        return this.#callback(value)
      case 'native':
        if (type !== 'RegExp') return new realm[type](text)
        return new realm.RegExp(text.slice(1, text.lastIndexOf('/')), text.slice(text.lastIndexOf('/') + 1))
      case 'list':
        if (type === 'Set')
          return this.#fill(new realm.Set(), (set) => this.all(items).map((item) => set.add(item)))
        if (type !== 'Array') return (realm[type] ?? globalThis[type]).from(this.all(items))
        return this.#fill(new realm.Array(), (array) => array.push(...this.all(items)))
      case 'map':
        if (type !== 'Map')
          return this.#assign(type === 'bare' ? Object.create(null) : new realm.Object(), entries)
        return this.#fill(new realm.Map(), (map) => entries.map((entry) => map.set(...this.all(entry))))
      case 'error':
      case 'instance':
      case 'made':
        return this.#object(value)
      default:
        return this.#unusable(value, type)
    }
  }

  #fill(object, fill) {
    this.#above.unshift(object)
    fill(object)
    this.#above.shift()
    return object
  }

  #assign(object, entries) {
    const field = { writable: true, enumerable: true, configurable: true }
    return this.#fill(object, () => {
      for (const [key, value] of entries)
        Object.defineProperty(object, key, { ...field, value: this.of(value) })
    })
  }

  #object(value) {
    const { kind, type, text, items, entries } = value
    const Class = scope.valueOf(type)
    const isFactory = kind === 'made' && text === 'factory'
    if (!(isFactory ? typeof Class === 'function' : Class?.prototype)) return this.#unusable(value, type)
    if (kind === 'instance') return this.#assign(Object.create(Class.prototype), entries)
    if (kind === 'error') return this.#assign(Reflect.construct(scope.realm.Error, [text], Class), entries)
    const above = this.#above.splice(0)
    const [first, ...later] = items
    const args = this.all(first.items)
    const object = isFactory ? Class(...args) : new Class(...args)
    for (const call of later) {
      if (typeof object[call.text] !== 'function') throw new Error(`It has no ${call.text}.`)
      attempt(() => object[call.text](...this.all(call.items)))
    }
    this.#above.push(...above)
    return object
  }

  /** A call that never touches it can be compared all the same. */
  #unusable(value, type) {
    const refuse = () => {
      this.missed ??= type
      throw new Error('This value could not be copied.')
    }
    const target = type === 'function' || value.kind === 'named' ? function () {} : {}
    const proxy = new Proxy(target, Object.fromEntries(traps.map((trap) => [trap, refuse])))
    standIns.set(proxy, value)
    return proxy
  }

  /** Its source is run without the test's variables. Where it needs one of those, it does nothing. */
  #callback(value) {
    this.hasCallback = true
    const compile = (source) => attempt(() => new scope.realm.Function(`'use strict'; return ${source}`)())
    const written = compile(`(${value.text})`) ?? Object.values(compile(`{${value.text}}`) ?? {})[0]
    const note = (args) => {
      if (this.calls.length < 50) this.calls.push({ kind: 'call', items: args.map(this.describe) })
      this.onCall()
    }
    const unlessUnbound = (args) => (error) => {
      if (error?.name !== 'ReferenceError') throw error
      note(args)
    }
    function callback(...args) {
      try {
        const result = written?.apply(this, args)
        if (result === undefined) note(args)
        return typeof result?.catch === 'function' ? result.catch(unlessUnbound(args)) : result
      } catch (error) {
        return unlessUnbound(args)(error)
      }
    }
    standIns.set(callback, value)
    return Object.defineProperty(callback, 'length', { value: written?.length ?? 0 })
  }
}

module.exports = { Builder }
