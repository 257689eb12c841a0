// A wrong candidate may leave timers, servers and polluted prototypes behind. None may reach the next one.
import { promisify } from 'node:util'

export const realTimers = { setTimeout, clearTimeout, setImmediate, clearImmediate }
const pendingTimers = new Map()

export function trackTimers() {
  const clearers = { setTimeout: clearTimeout, setInterval: clearInterval, setImmediate: clearImmediate }
  for (const [name, clear] of Object.entries(clearers)) {
    const real = globalThis[name]
    globalThis[name] = (...args) => {
      const timer = real(...args)
      pendingTimers.set(timer, clear)
      return timer
    }
    globalThis[name][promisify.custom] = real[promisify.custom]
  }
}

const constructors = [
  Object,
  Array,
  Function,
  String,
  Number,
  Boolean,
  RegExp,
  Date,
  Error,
  Promise,
  Map,
  Set,
]
const shared = [
  globalThis,
  JSON,
  Math,
  console,
  process.env,
  ...constructors.flatMap((c) => [c, c.prototype]),
]
const events = ['exit', 'beforeExit', 'uncaughtException', 'unhandledRejection', 'warning']
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys, setPrototypeOf } = Reflect

/** With no prototype, since a polluted one could give a descriptor a `get` or a `value`. */
function descriptorOf(object, key) {
  const descriptor = getOwnPropertyDescriptor(object, key)
  if (descriptor) setPrototypeOf(descriptor, null)
  return descriptor
}

function restoreProperties(object, saved) {
  for (const key of ownKeys(object)) if (!saved.has(key)) deleteProperty(object, key)
  saved.forEach((was, key) => {
    const now = descriptorOf(object, key)
    if (!now || !Object.is(now.value, was.value) || now.get !== was.get) defineProperty(object, key, was)
  })
}

/** Returns a function that puts the process back as it is now. */
export function checkpoint() {
  const properties = shared.map(
    (object) => new Map(ownKeys(object).map((key) => [key, descriptorOf(object, key)])),
  )
  const listeners = events.map((event) => process.listeners(event))
  const handles = new Set(process._getActiveHandles())
  const folder = process.cwd()
  pendingTimers.clear()
  return () => {
    for (let index = 0; index < shared.length; index++) restoreProperties(shared[index], properties[index])
    pendingTimers.forEach((clear, timer) => clear(timer))
    pendingTimers.clear()
    events.forEach((event, index) => {
      process.removeAllListeners(event)
      for (const listener of listeners[index]) process.on(event, listener)
    })
    for (const handle of process._getActiveHandles()) {
      if (!handles.has(handle) && handle !== process.stdin)
        (handle.destroy ?? handle.close ?? handle.kill)?.call(handle)
    }
    if (process.cwd() !== folder) process.chdir(folder)
  }
}
