'use strict'
const vm = require('node:vm')
const recorder = require('../coverage/recorder.cjs')

const sources = new Map()
let followed

/** Since version 5, the map is kept apart from the code. */
const hint = (file) => ({
  source: sources.get(file),
  map: followed.evaluatedModules?.getModuleById(file)?.meta?.sourceMap,
})

const titlesOf = (task) => (!task || 'filepath' in task ? [] : [...titlesOf(task.suite), task.name])

/** A worker's state holds the task that is running: a file, a suite, a test, and none once the file has ended. */
function follow(state) {
  if (!state || state === followed) return
  followed = state
  recorder.start(hint)
  let { current } = state
  function set(task) {
    const isLeaving = current?.type === 'test' || current?.suite === task
    current = task
    if (!task) return recorder.finish()
    if (task.type !== 'test') return isLeaving || recorder.during([])
    const { filepath: file, projectName } = task.file
    const name = [...(projectName ? [projectName] : []), ...titlesOf(task)].join(' > ')
    recorder.during([task.concurrent ? { file } : { file, name }])
  }
  Object.defineProperty(state, 'current', { get: () => current, set, enumerable: true, configurable: true })
}

/** Vitest runs each of the project's modules through one of these. */
function watch() {
  const inThisContext = vm.runInThisContext
  const inContext = Reflect.get(vm.Script.prototype, 'runInContext')
  vm.runInThisContext = (...args) => {
    follow(globalThis.__vitest_worker__)
    sources.set(args[1]?.filename, args[0])
    return inThisContext(...args)
  }
  vm.Script.prototype.runInContext = function (context, ...rest) {
    follow(context?.__vitest_worker__)
    return inContext.call(this, context, ...rest)
  }
}

module.exports = { entry: /\/(vitest\/(vitest\.mjs|dist\/)|tinypool\/dist\/)/, watch }
