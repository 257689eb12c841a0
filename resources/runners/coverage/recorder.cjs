// Records which code of the changed files runs during which tests, by V8's own counters, so that no source is
// altered. src-main/runners/node/coverage reads the records.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { threadId } = require('node:worker_threads')

// Tests may replace any of these.
const { appendFileSync, readFileSync, readdirSync, renameSync } = fs
const { parse, stringify } = JSON
const clock = process.hrtime.bigint.bind(process.hrtime)
const now = () => Number(clock() / 1000n) / 1000

/** Telling one test from the next takes a reading. Beyond the first few and this share, several tests get one. */
const FREE_READINGS = 10
const SHARE_OF_TIME = 0.02

const { COUNTERSIGN_COVERAGE: folder, COUNTERSIGN_COVERAGE_OWNER: owner } = process.env
const projectsFolder = process.env.NODE_V8_COVERAGE
const born = now()
const id = `${Math.round(born)}-${process.pid}-${threadId}`
const scripts = new Map()
let job, describe, session, post
let started = false
/** The project measures its own coverage here. A reading resets the counters, so only its readings are used. */
let riding = false
let debugging = false
let spentMs = 0
let readings = 0
/** The tests that are running, and those that have run since the last reading. */
let running = []
let pending = new Set()

const write = (record) => appendFileSync(path.join(folder, `${id}.records`), `${stringify(record)}\n`)

/** Nothing that goes wrong here may reach a test. Tests that leave no record are reported as not measured. */
const safely =
  (work) =>
  (...args) => {
    try {
      if (folder) work(...args)
    } catch {
      started = false
    }
  }

/** A session in the same thread answers at once. */
function ask(method, params) {
  let answer
  post.call(session, method, params, (_, result) => (answer = result))
  return answer
}

function sourceOf(scriptId) {
  if (!debugging) {
    // It stays on, since turning it off drops the counters.
    debugging = true
    ask('Debugger.enable')
    ask('Debugger.setSkipAllPauses', { skip: true })
  }
  return ask('Debugger.getScriptSource', { scriptId }).scriptSource
}

function record(result) {
  const ran = []
  for (const script of result) {
    const { scriptId, functions } = script
    if (!scripts.has(scriptId)) {
      const before = now()
      const found = describe(script, () => sourceOf(scriptId))
      scripts.set(scriptId, Boolean(found?.kept))
      if (found) write({ type: 'script', scriptId, ...found })
      if (found?.kept) spentMs -= now() - before
    }
    if (scripts.get(scriptId)) ran.push({ scriptId, functions })
  }
  write({ type: 'reading', at: now(), tests: [...pending], ran })
  pending = new Set(running)
}

/** Node adds the reading to the project's own, under a name that its next one could take. */
function readThroughNode() {
  require('node:v8').takeCoverage()
  const isOwn = (name) => name.startsWith(`coverage-${process.pid}-`) && name.endsWith(`-${threadId}.json`)
  const file = path.join(projectsFolder, readdirSync(projectsFolder).filter(isOwn).sort().at(-1))
  const { result } = parse(readFileSync(file, 'utf8'))
  renameSync(file, file.replace(/\.json$/, `${1000 + readings}.json`))
  return result
}

function read() {
  const before = now()
  record(projectsFolder ? readThroughNode() : ask('Profiler.takePreciseCoverage').result)
  spentMs += now() - before
  readings++
}

function count() {
  if (riding || projectsFolder) return
  ask('Profiler.enable')
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true })
}

/** Notices when the project's own tool starts, reads and stops the counters. */
function listen() {
  if (session) return
  const { Session } = require('node:inspector')
  post = Reflect.get(Session.prototype, 'post')
  session = new Session()
  session.connect()
  Session.prototype.post = function (method, ...rest) {
    if (method === 'Profiler.startPreciseCoverage') riding = true
    const done = rest.at(-1)
    if (method === 'Profiler.takePreciseCoverage' && typeof done === 'function')
      rest[rest.length - 1] = (error, answer) => {
        if (started && answer) safely(record)(answer.result)
        done(error, answer)
      }
    return post.call(this, method, ...rest)
  }
}

/** `hint` gives the `source` and the `map` of a file that the runner has transformed, where it knows them. */
function start(hint = () => ({})) {
  if (job) return
  job = parse(readFileSync(path.join(folder, 'job.json'), 'utf8'))
  describe = require('./scripts.cjs')(folder, job, hint)
  listen()
  count()
  started = true
  process.env.COUNTERSIGN_COVERAGE_OWNER = id
  write({ type: 'start', at: born, owner, entry: process.argv[1] })
  process.on('exit', (code) => {
    safely(finish)()
    safely(write)({ type: 'exit', code: Number(process.exitCode ?? code) })
  })
}

/** From now on these tests are running, each a `{ file, name }`. With none, it is set-up that the tests share. */
function during(tests) {
  if (!started || (tests.length === 0 && running.length === 0)) return
  const isCheap = readings < FREE_READINGS || spentMs < SHARE_OF_TIME * (now() - born) || pending.size === 0
  running = tests
  if (!riding && (job.everyTest || (isCheap && !projectsFolder))) read()
  else for (const test of tests) pending.add(test)
}

/** Ends a file's tests, in a process that may go on to another file or be killed. */
function finish() {
  if (!started) return
  running = []
  if (!riding) read()
  write({ type: 'finish' })
}

module.exports = {
  active: Boolean(folder),
  listen: safely(listen),
  start: safely(start),
  during: safely(during),
  finish: safely(finish),
}
