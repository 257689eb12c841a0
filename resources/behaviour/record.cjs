// Notes the arguments with which tests call the probed functions, and which changed statements each call reaches.
'use strict'
const { randomUUID } = require('node:crypto')
const { openSync, writeSync } = require('node:fs')
const path = require('node:path')
const { Describer } = require('./describe.cjs')
const { attempt, scope } = require('./scope.cjs')

/** For each function, so that a busy one does not slow the tests down. After that, only a few calls for each mark. */
const MOST_PARTS = 40_000
const MOST_LATE_CALLS = 25
const MOST_OPEN_CALLS = 64
const LONGEST_HISTORY = 12
/** A history holds those of its arguments, so its written form can double with each object. */
const LARGEST_HISTORY = 3000

const { stringify } = JSON
const partsIn = (call) => stringify(call).length >> 5

/** Enough to tell that something other than its own methods has changed an object. A function's fields are exports. */
const glance = (object) =>
  Object.values(typeof object === 'function' ? {} : Object.getOwnPropertyDescriptors(object)).flatMap(
    ({ value }) => [value, attempt(() => value.length ?? value.size)],
  )

module.exports = function record(folder, { watched }) {
  let file
  const write = (line) => {
    file ??= openSync(path.join(folder, `${randomUUID()}.records`), 'a')
    writeSync(file, `${stringify(line)}\n`)
  }
  const spent = new Map()
  const known = new Map()
  const open = new Set()
  const reached = new Set()
  /** How each object was made: its constructor's call, and the calls of its methods since. */
  const histories = new WeakMap()
  let isDescribing = false

  function recipeOf(object) {
    const history = histories.get(object)
    if (!history || history.parts > LARGEST_HISTORY) return undefined
    const now = glance(object)
    const isSame =
      now.length === history.last.length && now.every((each, at) => Object.is(each, history.last[at]))
    return isSame
      ? { kind: 'made', type: history.type, text: history.how, items: [...history.calls] }
      : undefined
  }

  function describe(id, receiver, args) {
    const describer = new Describer((object) => {
      const recipe = recipeOf(object)
      if (recipe) describer.parts += histories.get(object).parts
      return recipe
    })
    isDescribing = true
    const items = [{ kind: 'call', items: describer.all(args) }, ...describer.all(receiver ? [receiver] : [])]
    isDescribing = false
    while (items[0].items.at(-1)?.kind === 'undefined') items[0].items.pop()
    spent.set(id, (spent.get(id) ?? 0) + describer.parts + 10)
    return { kind: 'input', items }
  }

  function noted({ id, input }) {
    const key = stringify([id, input])
    if (!known.has(key)) {
      known.set(key, { number: known.size, marks: new Set() })
      write({ number: known.size - 1, id, input })
    }
    return known.get(key)
  }

  return {
    declare(source, ...rest) {
      scope.declare(source, ...rest)
      write({ loaded: source })
    },

    /** `member` is given for a method that may be a part of its object's history. */
    enter(id, receiver, args, member) {
      if (isDescribing) return undefined
      const history = histories.get(receiver)
      const isWatched = Object.hasOwn(watched, id)
      const isWanted = (isWatched || history || !receiver) && (spent.get(id) ?? 0) <= MOST_PARTS
      const call = {
        id,
        receiver,
        args,
        member,
        input: isWanted && describe(id, isWatched && receiver, args),
      }
      if (history && history.depth++ === 0) call.isKnown = recipeOf(receiver) !== undefined
      call.history = history
      if (isWatched) {
        if (watched[id] && call.input) call.note = noted(call)
        if (open.size >= MOST_OPEN_CALLS) open.delete([...open][MOST_OPEN_CALLS / 2])
        open.add(call)
        reached.clear()
      }
      return call
    },

    leave(call) {
      open.delete(call)
      const { history, receiver, member, input, isKnown } = call ?? {}
      if (!history || --history.depth > 0) return
      const isLost = !member || !input || history.calls.length > LONGEST_HISTORY
      if (!isKnown || (member !== true && isLost)) histories.delete(receiver)
      else if (member !== true) {
        history.calls.push({ ...input.items[0], text: member })
        history.parts += partsIn(input.items[0])
      }
      history.last = glance(receiver)
    },

    /** At the end of a constructor or a factory. `type` is null when it ran for a subclass. */
    born(call, object, type, how) {
      open.delete(call)
      if (!type || !call?.input) return
      const [made] = call.input.items
      histories.set(object, {
        type,
        how,
        calls: [made],
        parts: partsIn(made),
        depth: 0,
        last: glance(object),
      })
    },

    mark(mark) {
      if (isDescribing || reached.has(mark)) return
      reached.add(mark)
      for (const call of open) {
        if (!call.input) {
          const late = spent.get(call.id + mark) ?? 0
          if (late >= MOST_LATE_CALLS) continue
          spent.set(call.id + mark, late + 1)
          call.input = describe(call.id, call.receiver, call.args)
        }
        const { number, marks } = (call.note ??= noted(call))
        if (!marks.has(mark)) write({ number, mark })
        marks.add(mark)
      }
    },
  }
}
