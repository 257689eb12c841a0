// What the probed files have declared.
'use strict'

const attempt = (get) => {
  try {
    return get()
  } catch {
    return undefined
  }
}

const getters = new Map()

const scope = {
  /** The global object of the project's code, which under Jest is not this file's. */
  realm: globalThis,
  /** By a function's id: calls it with a receiver and arguments. */
  callers: new Map(),
  paths: new Set(),

  declare(path, realm, names, callers) {
    scope.realm = realm
    scope.paths.add(path)
    for (const [name, get] of Object.entries(names)) getters.set(name, get)
    for (const [id, call] of Object.entries(callers)) scope.callers.set(id, call)
  },

  valueOf: (name) => attempt(getters.get(name) ?? (() => scope.realm[name])),

  /** The name under which a function or a symbol can be found again. */
  nameOf(value) {
    if (typeof value === 'function') return scope.valueOf(value.name) === value ? value.name : undefined
    return [...getters].find(([, get]) => attempt(get) === value)?.[0]
  },
}

module.exports = { attempt, scope }
