import { addGroup, addHook, addTest, callWithDone } from '../suite.mjs'

const skipped = Symbol('skipped')
const ignore = () => {}

const settings = {
  timeout: () => settings,
  slow: () => settings,
  retries: () => settings,
  skip() {
    throw skipped
  },
}

const runnable = (body) => async (step, state) => {
  try {
    await callWithDone(body, Object.assign(state, settings, { test: { title: step.name } }), [], step)
  } catch (error) {
    if (error !== skipped) throw error
  }
}

function it(name, body) {
  if (body) addTest(name, runnable(body))
  return settings
}

function describe(name, declare) {
  addGroup(name, () => declare?.call({ ...settings }))
  return settings
}

Object.assign(it, { only: it, skip: () => settings })
Object.assign(describe, { only: describe, skip: () => settings })

const hook =
  (kind) =>
  (...args) =>
    addHook(kind, runnable(args.at(-1)))

const [before, after, beforeEach, afterEach] = ['before', 'after', 'beforeEach', 'afterEach'].map(hook)

/** The globals of mocha's BDD and TDD interfaces. */
export const mochaGlobals = {
  describe,
  context: describe,
  suite: describe,
  it,
  specify: it,
  test: it,
  xit: ignore,
  xdescribe: ignore,
  before,
  after,
  beforeEach,
  afterEach,
  suiteSetup: before,
  suiteTeardown: after,
  setup: beforeEach,
  teardown: afterEach,
}
