'use strict'
const Module = require('node:module')
const vm = require('node:vm')
const recorder = require('../coverage/recorder.cjs')

const sources = new Map()

const titlesOf = ({ parent, name }) => (parent ? [...titlesOf(parent), name] : [])

/** Wraps the function that runs one file. An environment is told of each test. */
const recording = (runFile) =>
  async function (globalConfig, config, environment, runtime, file, ...rest) {
    const handle = environment.handleTestEvent?.bind(environment)
    environment.handleTestEvent = (event, state) => {
      const ref = event.test && { file, name: titlesOf(event.test).join(' > ') }
      if (event.name === 'test_start') recorder.during(event.test.concurrent ? [{ file }] : [ref])
      if (event.name === 'hook_start' && event.hook.type.endsWith('All')) recorder.during([])
      return handle?.(event, state)
    }
    recorder.start((path) => ({ source: sources.get(path) }))
    try {
      return await runFile(globalConfig, config, environment, runtime, file, ...rest)
    } finally {
      recorder.finish()
    }
  }

function watch() {
  const compile = vm.compileFunction
  vm.compileFunction = (...args) => {
    if (!args[2]?.filename?.includes('node_modules')) sources.set(args[2]?.filename, args[0])
    return compile(...args)
  }
  const load = Reflect.get(Module.prototype, 'require')
  Module.prototype.require = function (request) {
    const loaded = load.apply(this, arguments)
    if (!/jest-circus[\\/](build[\\/])?runner\.js$/.test(request)) return loaded
    return typeof loaded === 'function'
      ? recording(loaded)
      : { __esModule: true, default: recording(loaded.default) }
  }
}

module.exports = {
  entry: /\/(jest(-cli)?\/bin\/jest|(react-scripts|craco\/dist)\/scripts\/test|jest-worker\/.*Child)\.js$/,
  watch,
}
