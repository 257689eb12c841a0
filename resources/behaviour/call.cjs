// One call of a function with one input, and all that can be seen of it. It yields what it waits for.
'use strict'
const { clearTimeout, setTimeout } = require('node:timers')
const { types } = require('node:util')
const { Describer } = require('./describe.cjs')
const { Builder } = require('./rebuild.cjs')

const MOST_YIELDED = 50
const CALLBACK_WAIT_MS = 20

const HANG = Symbol('hang')
class Exit {
  constructor(code) {
    this.code = code
  }
}

const describe = (value) => new Describer().of(value)

function settled(promise, limitMs) {
  let timeout
  const late = new Promise((_, reject) => (timeout = setTimeout(reject, 4 * limitMs, HANG)))
  return Promise.race([promise, late]).finally(() => clearTimeout(timeout))
}

const isIterator = (value) =>
  types.isGeneratorObject(value) ||
  (typeof value?.next === 'function' && !!value[Symbol.iterator]?.call(value))

function* yieldsOf(iterator, limitMs) {
  const items = []
  while (items.length < MOST_YIELDED) {
    const next = iterator.next()
    const { done, value } = types.isPromise(next) ? yield settled(next, limitMs) : next
    if (done) break
    items.push(describe(value))
  }
  return { kind: 'list', type: 'yields', items }
}

function* call(caller, { items: [{ items: args }, receiver] }, limitMs) {
  const builder = new Builder(describe)
  let live, before
  const outcome = {}
  try {
    live = [builder.of(receiver ?? { kind: 'undefined' }), ...builder.all(args)]
    before = live.map(describe)
    builder.calls.length = 0
    let result = caller(live[0], live.slice(1))
    if (typeof result?.then === 'function') {
      outcome.awaited = true
      result = yield settled(result, limitMs)
    } else if (result === undefined && builder.hasCallback && builder.calls.length === 0)
      yield new Promise((resolve) => setTimeout((builder.onCall = resolve), CALLBACK_WAIT_MS))
    outcome.how = 'returns'
    if (result !== undefined && result === live[0]) outcome.value = { kind: 'named', text: 'this' }
    else outcome.value = isIterator(result) ? yield* yieldsOf(result, limitMs) : describe(result)
  } catch (error) {
    if (!before) return { how: 'unmade', value: receiver?.type ?? 'value' }
    if (error === HANG) return { how: 'hangs' }
    outcome.how = error instanceof Exit ? 'exits' : 'throws'
    outcome.value = describe(error instanceof Exit ? (error.code ?? 0) : error)
  }
  if (builder.missed) return { how: 'unmade', value: builder.missed }
  const after = live.map(describe)
  const changed = after.flatMap((now, at) =>
    JSON.stringify(now) === JSON.stringify(before[at]) ? [] : [[at, now]],
  )
  return { ...outcome, changed, calls: builder.calls }
}

module.exports = { call, Exit }
